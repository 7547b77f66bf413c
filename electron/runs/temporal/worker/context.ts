import type { Ability } from '#shared/abilities';
import { type FailureRecord, isFailure, toFailureRecord } from '#shared/failure';
import type { Programs } from '#shared/formats/loaded';
import type { Tools } from '../../../tools';
import type { Answer } from '../activities';
import { sizeOf } from '../packing';
import { INLINE, needsBlobs } from '../protocol';

/** What the operator lets runs do. Nothing in a run can widen it. */
export interface Policy {
  ceiling: Ability[];
  /** Run with no sandbox, on a system that has none, the runs that consent to it. */
  unconfined: boolean;
  /** Accept sandbox profiles that name this machine's programs and environment variables. */
  trustProfiles: boolean;
}

/** What the activities of one task queue work with. */
export interface WorkerContext extends Policy {
  /** As a real path. On the queue for runs that need none, it is an empty folder. */
  workdir: string;
  hasFolder: boolean;
  /** The shared folder, if this worker has one. */
  blobs?: string;
  env: NodeJS.ProcessEnv;
  tools: Pick<Tools, 'prepare' | 'redact'>;
  programs: Programs;
}

export function oversize({ blobs }: WorkerContext, what: string, value: unknown): FailureRecord | undefined {
  if (blobs || sizeOf(value) <= INLINE.valueBytes) return undefined;
  return toFailureRecord(needsBlobs(what, INLINE.valueBytes, 'the workers'));
}

/** Answers with what `work` gives, if that can travel, or else with why not. */
export async function answer<Value>(
  context: WorkerContext,
  what: string,
  work: () => Promise<Value>,
): Promise<Answer<Value>> {
  try {
    const value = await work();
    const failure = oversize(context, what, value);
    return failure ? { failure } : { value };
  } catch (error) {
    if (isFailure(error, 'dropped')) throw error;
    return { failure: context.tools.redact(toFailureRecord(error)) };
  }
}
