import type { z } from 'zod';
import {
  type Comparison,
  type Coverage,
  type comparisonRequest,
  DEFAULT_OUTCOME_TYPE,
  foldType,
  type Outcome,
  type OutcomeGroup,
  type Spread,
  VERDICTS,
} from '#shared/contract/outcomes';
import { messageOf } from '#shared/failure';
import { canonicalJson } from '#shared/json';
import { addressOf, type Subject, subjectsOf } from '../runs/store/outcome-subjects';
import { listOutcomes } from '../runs/store/outcomes';
import type { Database } from '../store/database';
import { coverageOf, unavailable } from './coverage';

type Judged = Subject & { outcomes: Outcome[] };

export function compare(db: Database, request: z.output<typeof comparisonRequest>, now: number): Comparison {
  const { program, by, policy } = request;
  const { recorded, error } = readOutcomes(db, program);
  // The oldest comes last, so its spelling stays.
  const spellings = new Map(recorded.map(({ type }) => [foldType(type), type]));
  const types = [...spellings.values()].sort();
  const asked = request.type ?? spellings.get(DEFAULT_OUTCOME_TYPE) ?? types[0] ?? DEFAULT_OUTCOME_TYPE;
  const type = spellings.get(foldType(asked)) ?? asked;
  const outcomes = recorded.filter((outcome) => foldType(outcome.type) === foldType(type));
  const byAddress = groupBy(outcomes, addressOf);
  const subjects = subjectsOf(db, program, by, outcomes).map((subject) => ({
    ...subject,
    outcomes: byAddress.get(addressOf(subject)) ?? [],
  }));
  const cover = (members: Judged[]): Coverage => (error ? unavailable(error) : coverageOf(members, policy, now));
  const groups = [...groupBy(subjects, ({ binding }) => canonicalJson(binding))].map(([key, members]) => ({
    key,
    ...members[0]?.binding,
    ...summarize(members),
    coverage: cover(members),
  }));
  return { type, types, policy, coverage: cover(subjects), groups };
}

/** Outcomes that cannot be read must show as unavailable, which is not the same as there being none. */
function readOutcomes(db: Database, program: string): { recorded: Outcome[]; error?: string } {
  try {
    return { recorded: listOutcomes(db, { program }) };
  } catch (error) {
    return { recorded: [], error: `The outcomes could not be read: ${messageOf(error)}` };
  }
}

function summarize(members: Judged[]): Omit<OutcomeGroup, 'key' | 'coverage'> {
  const outcomes = members.flatMap((member) => member.outcomes);
  const scores = outcomes.flatMap(({ scoreBasisPoints }) => scoreBasisPoints ?? []);
  const costs = members.flatMap(({ costUsd }) => costUsd ?? []);
  const unknownCosts = members.length - costs.length;
  const completed = members.filter(({ status }) => status === 'completed');
  return {
    ended: tally(['completed', 'failed', 'cancelled'], members, ({ status }) => status),
    unjudged: members.filter((member) => member.outcomes.length === 0).length,
    verdicts: tally(VERDICTS, outcomes, ({ verdict }) => verdict),
    critical: outcomes.filter(({ critical }) => critical).length,
    scored: scores.length,
    scoreBasisPointsSum: scores.reduce((sum, score) => sum + score, 0),
    durationMs: spreadOf(completed.map(({ startedAt, finishedAt }) => finishedAt - startedAt)),
    // A run that failed before it asked a model must not make an unpriced model look free.
    costUsd: spreadOf(unknownCosts > 0 ? costs.filter((cost) => cost > 0) : costs),
    unknownCosts,
  };
}

/** By nearest rank, so that each figure is one that was really measured. */
function spreadOf(values: number[]): Spread | undefined {
  if (values.length === 0) return undefined;
  const sorted = [...values].sort((a, b) => a - b);
  const at = (percent: number): number => sorted[Math.max(0, Math.ceil((percent * sorted.length) / 100) - 1)] as number;
  return { min: at(0), median: at(50), p90: at(90), max: at(100) };
}

function tally<Item, Key extends string>(
  keys: readonly Key[],
  items: Item[],
  keyOf: (item: Item) => Key,
): Record<Key, number> {
  const counts = keys.map((key) => [key, items.filter((item) => keyOf(item) === key).length]);
  return Object.fromEntries(counts);
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return groups;
}
