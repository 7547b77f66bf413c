import { z } from 'zod';
import type { Ability } from '../abilities';
import type { FailureRecord } from '../failure';
import type { Json } from '../json';
import type { Hold } from '../reuse/matcher';
import type { Refusal } from '../reuse/past';
import { runOptions } from '../run-options';
import { json, returns } from './procedure';
import { type Run, type RunSummary, type StartRequest, type Step, startRequest, type Usage } from './runs';

/** A call of an earlier run, or one that the new run would make. `step` is where an earlier one can be seen. */
export type PlannedCall = Pick<Step, 'kind' | 'tool' | 'label'> & {
  /** Null for a model request, which may be large. */
  input: Json;
  usage?: Usage;
  step?: { runId: string; number: number };
};

/** A call that the new run would perform. */
export type NewCall = PlannedCall & {
  /** Why the result of the same call in an earlier run is not reused. Absent when there was no such call. */
  refusal?: Refusal;
  /** Whether it is unsafe to repeat. */
  isEffect: boolean;
  /** It would wait for a person, whatever the grants, because of the `old` call. */
  held?: { reason: Hold['reason']; old: PlannedCall };
};

/** What continuing would do. It is found by driving the code against the old results, with no effect. */
export type ContinuePlan = {
  /** The code that would run. `path` is set for a file, and `changed` when it is not the code of the old run. */
  program: { name: string; digest: string; revision?: string; path?: string; changed: boolean };
  /** All that the code may ask for, and those of them that the old run could not. */
  abilities: Ability[];
  addedAbilities: Ability[];
  /** The runs whose calls are matched, the one that is continued first. */
  runs: string[];
  /** The calls that are sure to be reused, in order. */
  reused: PlannedCall[];
  /** What those had cost. Absent when none of them asked a model. */
  saved?: Usage;
  /** Where new work begins, as far as can be told without doing any but to read files. */
  next: NewCall[];
  /** How many more results there are, which are reused if the code comes to the same calls after that. */
  reusableLater: number;
  /** The effects of the earlier runs that the code has not come to by then, or that failed after they were sent. */
  unmatched: PlannedCall[];
  /** The calls of the earlier runs whose results are not reused. */
  refused: (PlannedCall & { refusal: Refusal })[];
  /** What a person should know before going on. */
  warning?: string;
  /** How the run would end, when it needs no other new work. */
  ending?: { status: 'completed'; output: Json } | { status: 'failed'; error: FailureRecord };
};

export const continueRequest = z.object({
  /** A run that has ended or was interrupted. A child stands for the run at the top of its tree. */
  id: z.string(),
  /** Without it, the current code of what was run: the same path, or else the catalog's program. */
  program: startRequest.shape.program.optional(),
  /** Neither this step of the run nor any later one is reused. */
  fromStep: z.number().int().optional(),
  /** In place of the old input, as when the code now refuses that. */
  input: json.optional(),
  allow: startRequest.shape.allow,
  /** `useDefaultModel` is as it was, unless it is given. `unconfined` is consent, and so is never inherited. */
  ...runOptions.shape,
});
export type ContinueRequest = z.infer<typeof continueRequest>;

/**
 * Both methods reject with `invalid_input` when the code refuses the input, and with `not_continuable` while the run or
 * one continued from it is under way or has an uncertain call; the `data` of that is the `{runId}` to look at.
 */
export const continuing = {
  /** Changes nothing. */
  plan: returns<ContinuePlan>().input(continueRequest),
  /** A new run of the current code, which reuses what the old run and those continued from it finished. */
  start: returns<Run>().input(continueRequest),
  /** What both take for `program` when it is not given. */
  source: returns<{ program: StartRequest['program'] }>().input(z.object({ id: z.string() })),
  /** The later runs that have gone on with its work, oldest first. */
  continuations: returns<RunSummary[]>().input(z.object({ id: z.string() })),
  /** The newest run of a program, for trying its working copy: give that as `program`, and this as `id`. */
  latest: returns<{ id: string; input: Json; workdir: string } | null>().input(z.object({ program: z.string() })),
};
