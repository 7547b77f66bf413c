// The calls of a stored run and its children, with all their results.

import { runsAgain } from '#shared/reuse/matcher';
import { noteCall, type Past, type PastCall, SURROUNDINGS_CALL } from '#shared/reuse/past';
import { toolDeclaration } from '#shared/tools/declarations';
import { HTTP_TOOL } from '#shared/tools/names';
import { readJson } from '../../store/content';
import type { Database } from '../../store/database';
import type { StepRecord } from '../core/records';
import { allSteps } from '../store/steps';

/** `record` is its latest attempt. */
export type StoredCall = { call: PastCall; record: StepRecord };

/** A write or a request that is known to have failed has changed nothing. A command or an MCP tool has still run. */
export function mayHaveHappened({ unsafe, status, tool = '', error }: StepRecord): boolean {
  if (!unsafe || status !== 'failed' || error?.code === 'marked_failed') return unsafe;
  return tool !== HTTP_TOOL && toolDeclaration(tool)?.ability !== 'write';
}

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

function identityOf(db: Database, { kind, tool, number, inputDigest, output = 'null' }: StepRecord) {
  if (kind === 'now' && number < 0) return SURROUNDINGS_CALL;
  return kind === 'note' ? noteCall(readJson(db, output)) : { kind, tool, inputDigest };
}

/** A child's calls come just before the call that started it. */
export function storedCalls(db: Database, runId: string, within = ''): StoredCall[] {
  let time = 0;
  return attemptsByCall(db, runId).flatMap((attempts) => {
    const record = attempts[0] as StepRecord;
    const { number, label, usage, artifacts, binding, approved: preview, childRunId, finishedAt = 0 } = record;
    const id = `${runId}:${number}`;
    const result = runsAgain(record) ? undefined : resultOf(db, record);
    time = Math.max(time, finishedAt);
    const call: PastCall = {
      ...identityOf(db, record),
      ...{ id, within, label, time, result, usage, artifacts, binding, preview },
      // The requests of a long conversation are together far larger than their journal.
      get input() {
        return readJson(db, record.input);
      },
      refusal: result || runsAgain(record) ? undefined : 'failed',
      isEffect: attempts.some(mayHaveHappened),
      step: { runId, number },
    };
    return [...(childRunId ? storedCalls(db, childRunId, id) : []), { call, record }];
  });
}

/** A call that failed has its error as its result, and one that was cut short has none. */
export const pastOf = (db: Database, runId: string): Past => storedCalls(db, runId).map(({ call }) => call);
