// The calls of a stored run and its children, with all their results.

import type { Preview, StepAddress } from '#shared/contract/runs';
import { digestOf } from '#shared/digest';
import { runsAgain } from '#shared/reuse/matcher';
import { type CallKind, noteCall, type Past, type PastCall, SURROUNDINGS_CALL } from '#shared/reuse/past';
import type { ChildResult } from '#shared/run-context';
import { readJson } from '../../store/content';
import type { Database } from '../../store/database';
import type { StepRecord } from '../core/records';
import { mayHaveHappened } from '../store/families';
import { allSteps, pageOfSteps, readStep } from '../store/steps';

/** `record` is its latest attempt. */
export type StoredCall = { call: PastCall; record: StepRecord };

/** Each call's attempts, in the order in which the run got their results. Those that it never got come last. */
function attemptsByCall(db: Database, runId: string): StepRecord[][] {
  const byKey = new Map<string, StepRecord[]>();
  for (const step of allSteps(db, runId).sort((a, b) => b.attempt - a.attempt))
    byKey.set(step.key, [...(byKey.get(step.key) ?? []), step]);
  const turnOf = ([latest]: StepRecord[]): number => latest?.turn ?? Number.MAX_SAFE_INTEGER;
  return [...byKey.values()].sort((a, b) => turnOf(a) - turnOf(b));
}

function resultOf(db: Database, { status, output = 'null', error }: StepRecord): PastCall['result'] {
  if (status === 'completed') return { value: readJson(db, output) };
  return status === 'failed' && error ? { error } : undefined;
}

function identityOf(db: Database, { kind, tool, number, inputDigest, output = 'null' }: StepRecord): CallKind {
  if (kind === 'now' && number < 0) return SURROUNDINGS_CALL;
  return kind === 'note' ? noteCall(readJson(db, output)) : { kind, tool, inputDigest };
}

function childOf(db: Database, { kind, status, output }: StepRecord): PastCall['child'] {
  if (kind !== 'child' || status !== 'completed' || !output) return undefined;
  const result = readJson(db, output) as ChildResult;
  return { runId: result.runId, outputDigest: digestOf(result.output) };
}

/** The step that a rerun copied this one from, if that is still stored. */
function carriedFrom(db: Database, record: StepRecord): StepRecord {
  const from = record.binding?.carriedFrom;
  const [latest] = typeof from === 'string' ? pageOfSteps(db, from, { key: record.key, limit: 1 }) : [];
  return latest ? carriedFrom(db, readStep(db, String(from), latest.number)) : record;
}

/** A reused effect was never shown, but the step that performed it was, and may still be stored. */
function previewAt(db: Database, step?: StepAddress): Preview | undefined {
  const isStored = step && pageOfSteps(db, step.runId, { before: step.number + 1, limit: 1 }).length > 0;
  return isStored ? readStep(db, step.runId, step.number).approved : undefined;
}

/** A child's calls come just before the call that started it. */
export function storedCalls(db: Database, runId: string, within = ''): StoredCall[] {
  let time = 0;
  return attemptsByCall(db, runId).flatMap((attempts) => {
    const record = attempts[0] as StepRecord;
    const { number, label, artifacts, binding, childRunId, clock, finishedAt = 0 } = record;
    const id = `${within || runId}/${number}`;
    const origin = carriedFrom(db, record);
    const usage = origin.reused?.saved ?? origin.usage;
    const preview = record.approved ?? (record.unsafe ? previewAt(db, origin.reused?.from) : undefined);
    const result = runsAgain(record) ? undefined : resultOf(db, record);
    time = Math.max(time, clock ?? finishedAt);
    const call: PastCall = {
      ...identityOf(db, record),
      ...{ id, within, label, time, result, usage, artifacts, binding, preview, child: childOf(db, record) },
      // The requests of a long conversation are together far larger than their journal.
      get input() {
        return readJson(db, record.input);
      },
      refusal: result || runsAgain(record) ? undefined : 'failed',
      isEffect: attempts.some(mayHaveHappened),
      step: origin.reused?.from ?? { runId: origin.runId, number: origin.number },
    };
    return [...(childRunId ? storedCalls(db, childRunId, id) : []), { call, record }];
  });
}

/** A call that failed has its error as its result, and one that was cut short has none. */
export const pastOf = (db: Database, runId: string): Past => storedCalls(db, runId).map(({ call }) => call);
