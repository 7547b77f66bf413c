import type { SignInTarget } from '#shared/contract/oauth';
import type { Preview } from '#shared/contract/runs';
import type { FailureRecord } from '#shared/failure';
import type { Json } from '#shared/json';
import type { EffectRequest, Surroundings } from '#shared/run-context';
import type { RunOptions } from '#shared/run-options';
import type { Need } from '../../tools/tool';
import type { Grant } from '../core/consent';
import type { Unknown } from '../core/ports';
import type { Outcome, Terms } from '../core/records';
import type { PackedSnapshot } from './packing';
import type { CodeReply } from './protocol';

/** A foreseen failure is a result. Temporal gets to see only the others, which it may retry. */
export type Answer<Value> = { value: Value } | { failure: FailureRecord };

/** What a worker tells a run that it takes on. */
export interface Admission {
  /** The parsed programs, in the order of the packed snapshot. */
  definitions: unknown[];
  /** As much of the worker's environment as a driver may know. */
  env: Record<string, string>;
  hasBlobs: boolean;
  /** The worker's. Each run of the workflow makes its own seed from this one. */
  surroundings: Surroundings;
  /** How long an effect's worker may be silent before it counts as lost. */
  leaseMs: number;
}

/** On whose behalf, and with what consent, an effect is made. */
export type Authority = { runId: string; terms: Terms; grants: Grant[] };

/** A program that is code runs from one of its calls to the next. */
export interface CodeTurn {
  /** The process's position before this turn and after it: a digest of all that it has been sent. */
  from: string;
  to: string;
  send: Json[];
  closing: boolean;
}

/** All that it takes to bring a program's process back. Its files travel beside it. */
export interface CodeHistory extends Pick<RunOptions, 'unconfined'> {
  snapshot: PackedSnapshot;
  input: Json;
  turns: { send: Json[]; reply: CodeReply }[];
}

/**
 * These change nothing, so they are local activities: they run beside their workflow, and only their results enter
 * its history.
 */
export interface LocalActivities {
  admit(run: { terms: Terms; snapshot: PackedSnapshot }, bytes: Uint8Array): Promise<Answer<Admission>>;
  prepare(request: EffectRequest, authority: Authority): Promise<Answer<{ need?: Need; repeatable: boolean }>>;
  preview(request: EffectRequest, authority: Authority): Promise<Answer<Preview>>;
  /** Gives null when this worker has no process that stands at `turn.from`. */
  continueCode(turn: CodeTurn): Promise<Answer<CodeReply | null>>;
  /** Starts the program in the sandbox, replays its past, and then takes the turn. */
  replayCode(turn: CodeTurn, history: CodeHistory, bytes: Uint8Array): Promise<Answer<CodeReply>>;
}

export interface Activities {
  /** `approved` is the digest of the preview to which a person consented. */
  perform(
    request: EffectRequest,
    authority: Authority,
    attempt: { idempotencyKey: string; approved?: string },
  ): Promise<Outcome | Unknown>;
  /** Gives the time of a sign-in at this worker that is later than `after`. Fails while there is none, to be retried. */
  findSignIn(target: SignInTarget, after: number): Promise<number>;
}
