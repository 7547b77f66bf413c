import type { Artifact, Preview, Step, Usage } from '../contract/runs';
import { digestOf } from '../digest';
import type { FailureRecord } from '../failure';
import type { Json, JsonObject } from '../json';
import type { ChildResult } from '../run-context';

/** What a call is, wherever in the program it is made. */
export type CallKind = Pick<Step, 'kind' | 'tool'> & { inputDigest: string };

export const inputDigestOf = ({ tool, input }: { tool?: string; input: Json }): string =>
  digestOf([tool ?? null, input]);

/** A journal keeps no arguments for a note, so it is known by its value. */
export const noteCall = (value: Json): CallKind => ({ kind: 'note', inputDigest: inputDigestOf({ input: value }) });

/** The call for a run's seed, time zone and locale. A journal keeps it as a clock reading, which it must not match. */
export const SURROUNDINGS_CALL: CallKind = { kind: 'now', inputDigest: 'surroundings' };

/**
 * Why a result is not given again: the call failed or never ended, it read an error status or a file that has changed
 * since, its write was undone, a person chose to run it again, or the run that had the result was deleted. A
 * folder that lies `elsewhere` cannot be looked at, and may have changed.
 */
export type Refusal = 'failed' | 'error_status' | 'changed' | 'elsewhere' | 'undone' | 'chosen' | 'deleted';

/** A call that an earlier run made. A later run that makes the same call gets its result, and does not perform it. */
export type PastCall = CallKind & {
  /** Unique in its past. */
  id: string;
  /** The run that made it: empty for the root, or the `id` of the child call that started it. */
  within: string;
  label: string;
  input: Json;
  /** What the run's clock showed once it had the result. */
  time: number;
  /** Absent when it may not be reused, and for a step, a child or a note, which run again. */
  result?: { value: Json } | { error: FailureRecord };
  refusal?: Refusal;
  /** It is unsafe to repeat, and happened or may have. */
  isEffect: boolean;
  /** For a read: what else puts it out of date, beside the subjects that its arguments name. */
  dependsOn?: string[];
  /** For a child that completed. */
  child?: { runId: string; outputDigest: string };
  usage?: Usage;
  artifacts?: Artifact[];
  /** What handled it. */
  binding?: JsonObject;
  /** What was shown of an effect, where that was kept. */
  preview?: Preview;
  /** The step that performed it, where that is stored here. */
  step?: { runId: string; number: number };
};

/** The calls of a run and its children, each run's in the order in which it got their results. */
export type Past = PastCall[];

/** A child that gives its old output also gives its old id, so that a later call which passes the id on still matches. */
export const underOldId = (result: ChildResult, match?: PastCall): ChildResult =>
  match?.child?.outputDigest === digestOf(result.output) ? { ...result, runId: match.child.runId } : result;

/** A copy that leaves `input` unread, since it may be large and read only on demand. */
export const amended = (call: PastCall, change: Partial<PastCall>): PastCall =>
  Object.defineProperties({} as PastCall, {
    ...Object.getOwnPropertyDescriptors(call),
    ...Object.getOwnPropertyDescriptors(change),
  });

export const refused = (call: PastCall, refusal: Refusal): PastCall => amended(call, { result: undefined, refusal });
