// What a continued run may reuse: the calls of a whole family, without the results that must not be given again.
import { identityOf, isVainTry, runsAgain } from '#shared/reuse/matcher';
import { amended, type Past, type PastCall, refused } from '#shared/reuse/past';
import type { Database } from '../../store/database';
import { type LostEffect, lostEffects } from '../store/families';
import { readPast } from '../store/pasts';
import { findRun, type StoredRun } from '../store/runs';
import { readStep, stepSummaries } from '../store/steps';
import { compensationWarning } from './compensation';
import { mergePasts, withoutOvertakenReads } from './merging';
import { undoing, withoutFailures } from './refusals';
import { type StoredCall, storedCalls } from './stored-past';

/**
 * Keeps only the results of the calls that the run made before this step. A `step` is journaled when it ends, so the
 * calls within it have lower numbers, and go with it.
 */
function before(db: Database, past: Past, calls: StoredCall[], { id }: StoredRun, fromStep: number): Past {
  const { key } = readStep(db, id, fromStep, 'key');
  const first = stepSummaries(db, id).find((step) => step.number > 0 && `${step.key}/`.startsWith(`${key}/`));
  const earlier = new Set<string>();
  for (const { call, record } of calls.toReversed()) {
    if (call.within === '' ? record.number < (first?.number ?? fromStep) : earlier.has(call.within))
      earlier.add(call.id);
  }
  return past
    .filter((call) => earlier.has(call.id) || !runsAgain(call))
    .map((call) => (earlier.has(call.id) || !call.result ? call : refused(call, 'chosen')));
}

/** A continued run keeps the results that it was given, also those of a run that has been deleted since. */
const keptResults = (db: Database, runId: string): Past =>
  readPast(db, runId)
    .filter((call) => call.result || runsAgain(call))
    .map((call) =>
      amended(call, { id: `${runId} kept ${call.id}`, within: call.within && `${runId} kept ${call.within}` }),
    );

/** Each deleted run's effects, as a past of their own. */
function lostPasts(lost: LostEffect[]): Past[] {
  const asCall = ({ rootId, runId, number, tool, inputDigest }: LostEffect): PastCall => ({
    ...{ kind: 'effect', tool, inputDigest, id: `${rootId} lost ${runId}/${number}`, within: '', input: null, time: 0 },
    ...{ label: `${tool}, in a run that was deleted`, isEffect: true, refusal: 'deleted', step: { runId, number } },
  });
  const rootIds = new Set(lost.map(({ rootId }) => rootId));
  return [...rootIds].map((id) => lost.filter(({ rootId }) => rootId === id).map(asCall));
}

/** A failure is settled once a later run has made the same call itself, with success. Both lists are newest first. */
function withoutSettledFailures(stored: StoredCall[][]): Past[] {
  const succeeded = new Set<string>();
  return stored.map((calls) => {
    const past = withoutFailures(calls);
    const open = past.filter((call) => !isVainTry(call) || !succeeded.has(identityOf(call)));
    for (const [index, call] of past.entries())
      if (call.result && call.step?.runId === calls[index]?.record.runId) succeeded.add(identityOf(call));
    return open;
  });
}

export interface Continuation {
  run: StoredRun;
  /** Oldest first, with `run` in it. */
  family: StoredRun[];
  fromStep?: number;
  /** Refuses the reads of each past that are out of date. */
  checkReads(pasts: Past[]): Promise<Past[]>;
}

export async function familyPast(
  db: Database,
  { run, family, fromStep, checkReads }: Continuation,
): Promise<{ past: Past; warning?: string }> {
  const newestFirst = family.toReversed();
  const position = newestFirst.findIndex(({ id }) => id === run.id);
  const stored = newestFirst.map(({ id }) => storedCalls(db, id));
  const lost = lostEffects(db, run.id);
  const bereft = newestFirst.filter(({ continues }) => continues && (lost.length > 0 || !findRun(db, continues)));
  const pasts = [...withoutSettledFailures(stored), ...bereft.map(({ id }) => keptResults(db, id)), ...lostPasts(lost)];
  const unlessUndone = undoing(db, stored, lost);
  const usable = await checkReads(withoutOvertakenReads(pasts.map((past) => past.map(unlessUndone))));
  // Where the runs differ, the one that was chosen counts, and then the newest.
  const past = mergePasts([usable[position] ?? [], ...usable.toSpliced(position, 1)]);
  const calls = stored[position] ?? [];
  if (fromStep !== undefined) return { past: before(db, past, calls, run, fromStep) };
  return { past, warning: compensationWarning(db, calls) };
}
