// The results that are never given again, as far as the journal tells.
import { isJsonObject } from '#shared/json';
import { amended, type Past, type PastCall, refused } from '#shared/reuse/past';
import { HTTP_TOOL } from '#shared/tools/names';
import { undoneSteps } from '../../changes/undo/marks';
import type { Database } from '../../store/database';
import type { LostEffect } from '../store/families';
import { findStep } from '../store/steps';
import { compensatedIn } from './compensation';
import type { StoredCall } from './stored-past';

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

export const addressOf = (step: PastCall['step']): string => `${step?.runId}:${step?.number}`;

/** Gives a call as it is, unless Undo or a compensation has taken it back in any of these runs. */
export function undoing(db: Database, stored: StoredCall[][], lost: LostEffect[]): (call: PastCall) => PastCall {
  const compensated = new Set(stored.flatMap((calls) => compensatedIn(db, calls)).map(({ step }) => addressOf(step)));
  const gone = new Set(lost.filter(({ undone }) => undone).map(addressOf));
  const keysByRun = new Map<string, Set<string>>();

  function isUndone(step: NonNullable<PastCall['step']>): boolean {
    const { runId, number } = step;
    const keys = keysByRun.get(runId) ?? undoneSteps(db, runId);
    keysByRun.set(runId, keys);
    return gone.has(addressOf(step)) || (keys.size > 0 && keys.has(findStep(db, runId, number, 'key')?.key ?? ''));
  }

  return (call) => {
    if (!call.isEffect || !call.step) return call;
    if (compensated.has(addressOf(call.step))) return amended(refused(call, 'undone'), { isEffect: false });
    if (!isUndone(call.step)) return call;
    // Undo takes back files only, and a command that had the network may have done more.
    return amended(refused(call, 'undone'), { isEffect: isJsonObject(call.input) && call.input.network === true });
  };
}

/** One run's calls, without the results that tell of a failure. */
export function withoutFailures(calls: StoredCall[]): Past {
  const timeLimits = timeLimitsIn(calls);
  return calls.map(({ call }) => {
    if (timeLimits.has(call) || (call.result && 'error' in call.result)) return refused(call, 'failed');
    return hasErrorStatus(call) ? refused(call, 'error_status') : call;
  });
}
