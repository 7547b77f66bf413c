import { z } from 'zod';
import { ABILITIES, type Ability } from '../abilities';
import { DECISIONS } from '../consent-words';
import type { FailureRecord } from '../failure';
import type { FileValue } from '../files';
import type { Graph } from '../formats/format';
import type { Json, JsonObject } from '../json';
import type { Question } from '../run-context';
import { runOptions } from '../run-options';
import { programReference } from './catalog';
import type { SpendingCap } from './models';
import type { SignInTarget } from './oauth';
import { json, returns, streams } from './procedure';
import type { TriggerAddress } from './triggers';

export const runStatus = z.enum([
  'queued',
  'running',
  'waiting',
  'uncertain',
  'interrupted',
  'completed',
  'failed',
  'cancelled',
]);
export type RunStatus = z.infer<typeof runStatus>;

/** `costUsd` is null when a price is unknown. */
export type Usage = {
  inputTokens: number;
  outputTokens: number;
  /** How many of the input tokens were read from the provider's cache, if any. */
  cachedTokens?: number;
  /** How many of them were written to it, if the provider tells. */
  cacheWriteTokens?: number;
  costUsd: number | null;
  /** Where `costUsd` is null, what the requests with a known price cost, if there were any. */
  knownCostUsd?: number;
};

/** A file that a run produced in its folder. A step that sent it to the user also has the `file` as it was then. */
export type Artifact = { path: string; file?: FileValue };

export type RunSummary = {
  id: string;
  program: string;
  format: string;
  digest: string;
  revision?: string;
  /** The start of its input, on one line. It may be empty. */
  subject: string;
  status: RunStatus;
  /** It was cancelled, and is still stopping or compensating. */
  cancelling?: boolean;
  parentId?: string;
  /** It changed nothing outside, and is in no list of runs. */
  trial?: boolean;
  /** The trigger that started it, which may have been removed since. */
  trigger?: TriggerAddress;
  createdAt: number;
  finishedAt?: number;
  stepCount: number;
  usage?: Usage;
};

export type StepStatus = 'running' | 'waiting' | 'uncertain' | 'completed' | 'failed' | 'cancelled';

/** A step of some run, which may have been deleted since. */
export type StepAddress = { runId: string; number: number };

/** One attempt at one call. */
export type Step = {
  /** Its position in the run's timeline, from 1. */
  number: number;
  key: string;
  attempt: number;
  kind: 'effect' | 'ask' | 'signal' | 'sleep' | 'child' | 'now' | 'note' | 'step';
  label: string;
  /** The command, path or address of an effect whose label is the program's own name for it. */
  subject?: string;
  tool?: string;
  node?: string;
  status: StepStatus;
  /** It is cancelled only in that a rate limit or a sign-in left the work to a later attempt. */
  putOff?: boolean;
  startedAt: number;
  finishedAt?: number;
  childRunId?: string;
  usage?: Usage;
  /** It got an earlier call's result and was not performed. `saved` is what that call had used. */
  reused?: { from?: StepAddress; saved?: Usage };
};

/** Why nobody knew whether an effect happened. `trace` is what its command or server had printed. */
export type Doubt = { reason: string; trace?: string };

export type StepDetail = Step & {
  input: Json;
  inputDigest: string;
  idempotencyKey: string;
  /** Exactly what handled it: handler, model, prompt, tools and policy. */
  binding: JsonObject;
  output?: Json;
  error?: FailureRecord;
  /** Present when it is uncertain, or was until a person decided. */
  doubt?: Doubt;
  artifacts: Artifact[];
};

/**
 * Exactly what an effect will do, or was about to. The text of a `request` is its method and URL on one line, a line
 * for each header, and then any body after an empty line.
 */
export type Preview = { title: string; kind: 'diff' | 'command' | 'url' | 'request' | 'text'; text: string };

/** Which run something is about. `trigger` is the one that started the run or its root. */
export type RunPlace = { runId: string; program: string; workdir: string; trigger?: TriggerAddress };

/** What keeps a grant for later runs: the program's code, or the trigger that started this one. */
export type GrantKeeper = 'program' | 'trigger';

/** Why a new effect waits for a person whatever the grants, in a run that continues another. */
export type Hold = {
  /**
   * It `repeats` an earlier effect whose result cannot be reused. Or it may be a rewording of one that is still
   * `unmatched`, or that `failed` after it was sent. Or an `approval` was reused, which was not given for this effect.
   */
  reason: 'repeats' | 'unmatched' | 'failed' | 'approval';
  /** That effect, or that approval. Of several effects it is the one most like the new one. */
  earlier: Preview;
  /** The arguments of both, to be compared, when they use one tool. */
  arguments?: { earlier: string; now: string };
  step?: StepAddress;
};

/** A request for consent. */
export type Consent = {
  ability: Ability;
  preview: Preview;
  /**
   * All that "for this run" and "always" cover. Without it they cover every use of the ability, except an HTTP request
   * that uses a connection or changes something.
   */
  resource?: string;
  /** All that "similar" covers, where that is on offer. */
  similar?: string;
  /** Why what it changes could not all be undone, where that is known beforehand. */
  noUndo?: string;
  /** Absent when "always" could not outlast the run. */
  keeper?: GrantKeeper;
  /** No grant covers such a call, so only "once" and "deny" are on offer. */
  held?: Hold;
  /** A run of this program has reached its cap. Any decision but "deny" lets it spend as much again. */
  cap?: SpendingCap & { spentUsd: number };
};

/** Something that a run waits for. */
export type Wait = RunPlace & { key: string; since: number; until?: number } & (
    | { kind: 'question'; question: Question }
    | ({ kind: 'consent' } & Consent)
    | ({ kind: 'uncertain'; preview: Preview } & Doubt)
    | { kind: 'signal'; type: string; correlationKey?: string }
    /** What it `lacks` is a sign-in with the browser, a secret to be entered, or a process that can open the keychain. */
    | ({ kind: 'sign_in'; reason: string; lacks: 'sign_in' | 'secret' | 'keychain' } & SignInTarget)
    /** It has a `reason` when a service asked for the wait, and not the program. */
    | { kind: 'timer'; reason?: string }
  );

/** A run that goes on only when a person resumes it. */
export type Interruption = RunPlace & { createdAt: number; error?: FailureRecord };

export type WaitOf<Kind extends Wait['kind']> = Extract<Wait, { kind: Kind }>;

export type SignalAddress = { type: string; correlationKey?: string };

export type Run = RunSummary & {
  input: Json;
  workdir: string;
  output?: Json;
  error?: FailureRecord;
  /** Its own and its descendants'. */
  waits: Wait[];
  hasGraph: boolean;
  artifacts: Artifact[];
  /** The paths of the files that its commands deleted. */
  deleted?: string[];
  /** Its commands changed more files than `artifacts` and `deleted` name. */
  changedMore?: boolean;
  /** Those in its result, then those that it or its descendants sent with `send_file`. Each is listed once. */
  files: FileValue[];
  /** The execution parameters that the program planned for itself. */
  plan?: Json;
  /** The parts of `output` that the program means a person to read, as Markdown. */
  report?: string;
  /** The goals that it or its descendants did not meet. */
  unmetGoals?: { reason: string; open: string[] }[];
  /** What it or its descendants went on from, although it may be a mistake in the program. */
  warnings?: string[];
  /** Signals that were sent to it or its descendants, and that no call has taken. */
  untakenSignals?: SignalAddress[];
  /** Present when it failed after the spending limit had refused a request, first at this step. */
  stoppedAtLimit?: { step: number; resumable: boolean };
  /** The run that it continues, which may have been deleted since. */
  continues?: string;
  /** The runs that continue it, oldest first. */
  continuedBy?: string[];
  /** Present when it was given earlier calls to reuse: how many it and its descendants took, and what those had used. */
  reused?: { count: number; saved?: Usage };
  /** Present when it lives on Temporal. `notice` says why it is not moving, or why what is shown may be behind. */
  remote?: { address: string; taskQueue: string; notice?: string };
};

/** `nodes` has the status of each node that has been reached. Those in `reused` got an earlier run's result. */
export type RunGraph = { graph: Graph; nodes: Record<string, StepStatus>; reused?: string[] };

/** "Always for this program": it belongs to a content digest, so changed code does not inherit it. */
export type StandingGrant = {
  id: string;
  program: string;
  digest: string;
  ability: Ability;
  resource?: string;
  grantedAt: number;
};

const consentDecision = z.enum(DECISIONS);
export type ConsentDecision = z.infer<typeof consentDecision>;

export const startRequest = z.object({
  /** Naming a path is consent to run that snapshot. */
  program: z.union([programReference, z.object({ path: z.string() })]),
  input: json,
  workdir: z.string(),
  /** Granted for the whole run. */
  allow: z.array(z.enum(ABILITIES)).optional(),
  /** The same request under this key gives the same run; a different one is refused. */
  idempotencyKey: z.string().optional(),
  ...runOptions.shape,
});
export type StartRequest = z.infer<typeof startRequest>;

const run = z.object({ id: z.string() });
/** `key` may be left out when only one call of that kind waits. */
const call = run.extend({ key: z.string().optional() });
const step = run.extend({ number: z.number().int() });
const pageSize = z.number().int().min(1).max(1000).optional();

/** Methods that move a run resolve once the change is durable; the run goes on in the background. */
export const runs = {
  /** Refused input rejects with the code `invalid_input` and the schema issues as data; no run then exists. */
  start: returns<Run>().input(startRequest),
  /** Newest first. `before` is the id of the last run of the previous page. */
  list: returns<RunSummary[]>().input(
    z.object({
      program: z.string().optional(),
      /** Words that are each part of its program's name, its input or its id. */
      search: z.string().optional(),
      statuses: z.array(runStatus).optional(),
      /** Only those started at or after `since`, and before `until`. */
      since: z.number().optional(),
      until: z.number().optional(),
      before: z.string().optional(),
      limit: pageSize,
    }),
  ),
  show: returns<Run>().input(run),
  /** Apart from `show`, because it grows with the program. It is empty for a run that has none. */
  graph: returns<RunGraph>().input(run),
  /** The last `limit` steps whose number is below `before`, in ascending order. */
  steps: returns<Step[]>().input(
    run.extend({
      before: z.number().int().optional(),
      limit: pageSize,
      /** Only this graph node's. */
      node: z.string().optional(),
      /** Only this call's attempts. */
      key: z.string().optional(),
    }),
  ),
  step: returns<StepDetail>().input(step),
  /** Questions, consents, sign-ins and uncertain effects of all runs, oldest first. */
  inbox: returns<Wait[]>(),
  /** Oldest first, and without children, which go on with their parents. */
  interrupted: returns<Interruption[]>(),
  /** The signals that it waits for, then those that its programs declare. Code may also ask for `others`. */
  signals: returns<{ expected: SignalAddress[]; others: boolean }>().input(run),
  lastInput: returns<{ input: Json; workdir: string } | null>().input(z.object({ program: z.string() })),
  /**
   * Also has the calls that wait for a sign-in try again, and takes up a run that failed at the spending limit, from the
   * request that was refused.
   */
  resume: returns<Run>().input(run),
  cancel: returns<Run>().input(run.extend({ idempotencyKey: z.string().optional() })),
  answer: returns<Run>().input(call.extend({ answer: json })),
  /** `others` are more calls of the run or its children, which get the same decision in the same moment. */
  consent: returns<Run>().input(
    call.extend({ decision: consentDecision, others: z.array(call.required()).optional() }),
  ),
  signal: returns<Run>().input(
    run.extend({
      type: z.string(),
      correlationKey: z.string().optional(),
      payload: json.optional(),
      idempotencyKey: z.string().optional(),
    }),
  ),
  resolve: returns<Run>().input(call.extend({ as: z.enum(['done', 'retry', 'fail']), result: json.optional() })),
  /** The effects, unsafe to repeat, that `rerun` would perform a second time. */
  repeats: returns<Step[]>().input(step),
  /** A new run of the same snapshot and input. Steps before `fromStep` are carried over instead of run. */
  rerun: returns<Run>().input(
    run.extend({
      fromStep: z.number().int().optional(),
      allow: startRequest.shape.allow,
      /** Have the author agent wait for consent before publishing, even if it did not the first time. */
      review: z.boolean().optional(),
    }),
  ),
  /** The run with every attempt and child, all in memory. `exportText` suits a run of any size. */
  export: returns<JsonObject>().input(run),
  /** The same as JSON text, a step at a time. Without `indent` it is one line. */
  exportText: streams<string>().input(run.extend({ indent: z.number().int().min(1).max(10).optional() })),
  openArtifact: returns<void>().input(run.extend({ path: z.string() })),
  /** Deletes finished runs with their children. */
  remove: returns<void>().input(z.object({ ids: z.array(z.string()) })),
  grants: returns<StandingGrant[]>(),
  withdrawGrant: returns<void>().input(z.object({ id: z.string() })),
};
