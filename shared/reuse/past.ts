import type { Step, Usage } from '../contract/runs';
import type { FailureRecord } from '../failure';
import type { Json } from '../json';

/** What a call is, wherever in the program it is made. */
export type CallKind = Pick<Step, 'kind' | 'tool'> & { inputDigest: string };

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
  /** Absent when it may not be reused. */
  result?: { value: Json } | { error: FailureRecord };
  /** It is unsafe to repeat, and happened or may have. */
  isEffect: boolean;
  usage?: Usage;
  /** The step that it was, where that is stored here. */
  step?: { runId: string; number: number };
};

/** The calls of a run and its children, each run's in the order in which it got their results. */
export type Past = PastCall[];
