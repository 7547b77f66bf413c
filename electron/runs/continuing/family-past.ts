// What a continued run may reuse: the calls of a whole family, without the results that must not be given again.
import { isJsonObject } from '#shared/json';
import { identityOf, isVainTry, runsAgain } from '#shared/reuse/matcher';
import { amended, type Past, type PastCall, type Refusal, refused } from '#shared/reuse/past';
import { HTTP_TOOL } from '#shared/tools/names';
import { undoneSteps } from '../../changes/undo/marks';
import type { Database } from '../../store/database';
import { type LostEffect, lostEffects } from '../store/families';
import { readPast } from '../store/pasts';
import { findRun, type StoredRun } from '../store/runs';
import { findStep, readStep, stepSummaries } from '../store/steps';
import { mergePasts } from './merging';
import { type StoredCall, storedCalls } from './stored-past';

const FIRST_ERROR_STATUS = 400;

function hasErrorStatus({ tool, isEffect, result }: PastCall): boolean {
  const value = tool === HTTP_TOOL && !isEffect && result && 'value' in result ? result.value : undefined;
  return isJsonObject(value) && Number(value.status) >= FIRST_ERROR_STATUS;
}

/** Such a sleep was a time limit. To pass it at once would cut the same call short again. */
function timeLimitsIn(calls: StoredCall[]): Set<PastCall> {
  const cutShort = calls.map(({ record }) => record).filter(({ error }) => error?.code === 'withdrawn');
  const limits = calls.filter(({ record: { kind, runId, finishedAt: firedAt = 0 } }) => {
    const wasOpen = ({ startedAt, finishedAt = Infinity }: StoredCall['record']): boolean =>
      startedAt <= firedAt && finishedAt >= firedAt;
    return (
      kind === 'sleep' &&
      cutShort.some((other) => other.runId === runId && other.number > 0 && other.kind !== 'sleep' && wasOpen(other))
    );
  });
  return new Set(limits.map(({ call }) => call));
}

function undoneIn(db: Database, lost: LostEffect[]): (call: PastCall) => boolean {
  const byRun = new Map<string, Set<string>>();
  const gone = new Set(lost.filter(({ undone }) => undone).map(({ runId, number }) => `${runId}:${number}`));
  return ({ isEffect, step }) => {
    if (!isEffect || !step) return false;
    const { runId, number } = step;
    const keys = byRun.get(runId) ?? undoneSteps(db, runId);
    byRun.set(runId, keys);
    return gone.has(`${runId}:${number}`) || (keys.size > 0 && keys.has(findStep(db, runId, number, 'key')?.key ?? ''));
  };
}

/** Undo takes back files only, and a command that had the network may have done more. */
const asUndone = (call: PastCall): PastCall =>
  amended(refused(call, 'undone'), { isEffect: isJsonObject(call.input) && call.input.network === true });

/** The ids of the calls from this step on. A `step` is journaled when it ends, so the calls within it come before it. */
function chosenIn(db: Database, runId: string, calls: StoredCall[], fromStep: number): Set<string> {
  const { key } = readStep(db, runId, fromStep, 'key');
  const first = stepSummaries(db, runId).find((step) => step.number > 0 && `${step.key}/`.startsWith(`${key}/`));
  const chosen = new Set<string>();
  for (const { call, record } of calls.toReversed()) {
    const isLater = call.within === '' && record.number >= (first?.number ?? fromStep);
    if (isLater || chosen.has(call.within)) chosen.add(call.id);
  }
  return chosen;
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
  const asCall = ({ runId, number, tool, inputDigest }: LostEffect): PastCall => ({
    ...{ kind: 'effect', tool, inputDigest, id: `lost ${runId}:${number}`, within: '', input: null, time: 0 },
    ...{ label: `${tool}, in a run that was deleted`, isEffect: true, refusal: 'deleted' },
  });
  const standing = lost.filter(({ undone }) => !undone);
  const rootIds = new Set(standing.map(({ rootId }) => rootId));
  return [...rootIds].map((id) => standing.filter(({ rootId }) => rootId === id).map(asCall));
}

/** A failure is settled once a later run has made the same call itself, with success. */
function withoutSettledFailures(pasts: Past[], own: Set<string>): Past[] {
  const succeeded = new Set<string>();
  return pasts.toReversed().map((past) => {
    const open = past.filter((call) => !isVainTry(call) || !succeeded.has(identityOf(call)));
    for (const call of past) if (call.result && own.has(call.id)) succeeded.add(identityOf(call));
    return open;
  });
}

/** `family` is oldest first, and has `run` in it. Whether a file has changed since it was read is not looked at here. */
export function familyPast(db: Database, run: StoredRun, family: StoredRun[], fromStep?: number): Past {
  const lost = lostEffects(db, run.id);
  const isUndone = undoneIn(db, lost);
  const stored = family.map(({ id }) => storedCalls(db, id));

  function usable(calls: StoredCall[]): Past {
    const timeLimits = timeLimitsIn(calls);
    function refusalOf(call: PastCall): Refusal | undefined {
      if (call.result && 'error' in call.result) return 'failed';
      return timeLimits.has(call) ? 'failed' : hasErrorStatus(call) ? 'error_status' : undefined;
    }
    return calls.map(({ call }) => {
      const refusal = refusalOf(call);
      return isUndone(call) ? asUndone(call) : refusal ? refused(call, refusal) : call;
    });
  }

  const performed = stored.flat().filter(({ call, record }) => call.step?.runId === record.runId);
  const own = new Set(performed.map(({ call }) => call.id));
  const newestFirst = withoutSettledFailures(stored.map(usable), own);
  const position = family.findIndex(({ id }) => id === run.id);
  const ofDeleted = family.filter(({ continues }) => continues && (lost.length > 0 || !findRun(db, continues)));
  const kept = ofDeleted.map(({ id }) => keptResults(db, id).filter((call) => !isUndone(call)));
  const itsOwn = newestFirst.splice(family.length - 1 - position, 1);
  const past = mergePasts([...itsOwn, ...newestFirst, ...kept, ...lostPasts(lost)]);
  if (fromStep === undefined) return past;

  const calls = stored[position] ?? [];
  const chosen = chosenIn(db, run.id, calls, fromStep);
  const earlier = new Set(calls.map(({ call }) => call.id).filter((id) => !chosen.has(id)));
  return past
    .filter((call) => earlier.has(call.id) || !runsAgain(call))
    .map((call) => (earlier.has(call.id) || !call.result ? call : refused(call, 'chosen')));
}
