import type { Ability } from '#shared/abilities';
import type { ModelView } from '#shared/agents/request';
import type { Artifact, Preview, Usage } from '#shared/contract/runs';
import type { Json, JsonObject } from '#shared/json';
import type { RunOptions } from '#shared/run-options';

/** The run on whose behalf a tool works. */
export interface ToolScope extends RunOptions {
  runId: string;
  workdir: string;
  /** The most that this run can be granted. */
  ceiling: readonly Ability[];
  /** The sandbox profile that the run pinned when it started, as `Tools.pinProfile` gave it. */
  profile: Json;
  /** Whoever started the run wants to see a model's code before it is published. */
  review?: boolean;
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
}

export interface ToolOutcome {
  value: Json;
  /** What a model is shown in place of `value`. Only one of the two is journaled, so each may fill the size limit. */
  modelView?: ModelView;
  usage?: Usage;
  artifacts?: Artifact[];
  /** What handled the call, beyond the tool's name: the model, the digests of prompt and toolset. A `warning` is shown apart. */
  binding?: JsonObject;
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
  preview(): Promise<Preview>;
  /**
   * Waits for room, where the machine or a profile limits such calls. Doing so before the intent is journaled keeps a
   * call that never began from being in doubt. `run` waits by itself otherwise, and gives the room back when it ends.
   */
  reserve?(signal: AbortSignal): Promise<Release>;
  /** A `Failure` is a known outcome, unless its code is `unknown_outcome`. Any other error is an unknown one. */
  run(options: CallOptions): Promise<ToolOutcome>;
}

export interface Tool {
  /** Rejects with a `Failure` when the arguments are bad or the scope forbids them. */
  prepare(args: JsonObject, scope: ToolScope): Promise<PreparedCall>;
}
