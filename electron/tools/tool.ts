import type { Ability } from '#shared/abilities';
import type { ModelView } from '#shared/agents/request';
import type { CellAddress } from '#shared/contract/evals';
import type { Artifact, Preview, Usage } from '#shared/contract/runs';
import type { RunFiles } from '#shared/files';
import type { Json, JsonObject } from '#shared/json';
import type { RunOptions } from '#shared/run-options';
import type { Touches } from '../changes/touches';

/** A run that changes nothing outside. Where it may write, its working folder is a throwaway copy of `original`. */
export type Trial = { original: string };

/** The cell of an eval that a trial fills. Its `model` replaces that of every request. */
export type TrialCell = CellAddress & { model?: string };

/** The run on whose behalf a tool works. */
export interface ToolScope extends RunOptions {
  runId: string;
  workdir: string;
  /** The most that this run can be granted. */
  ceiling: readonly Ability[];
  /** The connections that its program names. It may use no others. */
  connections?: readonly string[];
  /** The sandbox profile that the run pinned when it started, as `Tools.pinProfile` gave it. */
  profile: Json;
  /** Whoever started the run wants to see a model's code before it is published. */
  review?: boolean;
  trial?: Trial;
  cell?: TrialCell;
  /** Absent outside a run. */
  files?: RunFiles;
  /** Whether consent for the whole run already covers this. */
  isGranted(need: Need): boolean;
}

/** The consent that a call needs. */
export interface Need {
  ability: Ability;
  /** Narrows a grant given in the chat, for instance to one origin. `--allow` covers every resource. */
  resource?: string;
  /** Only a grant for this very resource will do, as for a private address. */
  exact?: boolean;
  /** A grant that names no resource, as a command's does, is not enough. `--allow` still is. */
  named?: boolean;
  /** A narrower resource, which covers only the calls that are like this one. A grant for either will do. */
  similar?: string;
}

/** The other side did nothing, and asks to be left alone for a while. */
export type NotNow = {
  /** A sentence that names who asks, as in "The connection github is rate limited." */
  reason: string;
  /** Absent when it does not say for how long. */
  afterMs?: number;
  /** Without `afterMs`, the first of the waits that double. */
  firstMs?: number;
};

export interface ToolOutcome {
  value: Json;
  /** What a model is shown in place of `value`. Only one of the two is journaled, so each may fill the size limit. */
  modelView?: ModelView;
  usage?: Usage;
  artifacts?: Artifact[];
  /** What handled the call, beyond the tool's name: the model, the digests of prompt and toolset. A `warning` is shown apart. */
  binding?: JsonObject;
  /** The run waits, and makes the call again. It gets `value` only when it has waited as long as it may. */
  notNow?: NotNow;
}

export interface CallOptions {
  signal: AbortSignal;
  idempotencyKey: string;
  /** Takes the binding as soon as it is known, so that an attempt that fails keeps it too. */
  onBinding?(binding: JsonObject): void;
  /** Takes all the usage so far, for the same reason. */
  onUsage?(usage: Usage): void;
}

/** Gives back what was reserved. A second call does nothing. */
export type Release = () => void;

/** A call whose arguments were accepted, and which has changed nothing yet. */
export interface PreparedCall {
  need?: Need;
  repeatable: boolean;
  /** Absent when it changes nothing in the working folder. */
  touches?: Touches;
  preview(): Promise<Preview>;
  /**
   * Waits for room, where the machine or a profile limits such calls. Doing so before the intent is journaled keeps a
   * call that never began from being in doubt. `run` waits by itself otherwise, and gives the room back when it ends.
   */
  reserve?(signal: AbortSignal): Promise<Release>;
  /** A `Failure` is a known outcome, unless its code is `unknown_outcome`. Any other error is an unknown one. */
  run(options: CallOptions): Promise<ToolOutcome>;
}

/**
 * A `Failure` with the code `sign_in_needed` and a `SignInTarget` as its data, from `prepare` or `run`, says that
 * nothing was done. The run then waits for a sign-in, and makes the call again. The data also has `missing: true` when a
 * stored secret is what it lacks, and `locked: true` when that is in a keychain which this process cannot open.
 *
 * One from `run` with the code `token_unavailable` and a `NotNow` as its data is waited out like a rate limit.
 */
export interface Tool {
  /** Rejects with a `Failure` when the arguments are bad or the scope forbids them. */
  prepare(args: JsonObject, scope: ToolScope): Promise<PreparedCall>;
}
