import type { Preview } from '#shared/contract/runs';
import type { FailureRecord } from '#shared/failure';
import type { Bundle } from '#shared/formats/python/port';
import type { Json } from '#shared/json';
import type { EffectRequest } from '#shared/run-context';
import type { Need } from '../../tools/tool';
import type { Unknown } from '../core/calls/call';
import type { Grant } from '../core/consent';
import type { Terms } from '../store/runs';
import type { Outcome } from '../store/steps';
import type { FileIndex, PackedSnapshot } from './packing';
import type { Utterance } from './protocol';

/** A foreseen failure is a result. Temporal gets to see only the others, which it may retry. */
export type Answer<Value> = { value: Value } | { failure: FailureRecord };

/** What a worker tells a run that it takes on. */
export interface Admission {
  /** The parsed programs, in the order of the packed snapshot. */
  definitions: unknown[];
  /** As much of the worker's environment as a driver may know. */
  env: Record<string, string>;
  hasBlobs: boolean;
  /** How long an effect's worker may be silent before it counts as lost. */
  leaseMs: number;
}

/** On whose behalf, and with what consent, an effect is made. */
export type Authority = { runId: string; terms: Terms; grants: Grant[] };

export interface PythonTurn {
  /** Stand for all that the process has been sent, before this turn and with it. */
  from: string;
  to: string;
  send: Json[];
  closing: boolean;
}

export interface PythonPast extends Omit<Bundle, 'files'> {
  files: FileIndex;
  unconfined: boolean;
  turns: { send: Json[]; said: Utterance }[];
}

/**
 * These change nothing, so they are local activities: they run beside their workflow, and only their results enter
 * its history.
 */
export interface LocalActivities {
  admit(
    run: { protocol: number; terms: Terms; snapshot: PackedSnapshot },
    bytes: Uint8Array,
  ): Promise<Answer<Admission>>;
  prepare(request: EffectRequest, authority: Authority): Promise<Answer<{ need?: Need; repeatable: boolean }>>;
  preview(request: EffectRequest, authority: Authority): Promise<Answer<Preview>>;
  /** Gives null when this worker has no process that stands at `turn.from`. */
  continuePython(turn: PythonTurn): Promise<Answer<Utterance | null>>;
  /** Starts the program in the sandbox, replays its past, and then takes the turn. */
  replayPython(turn: PythonTurn, past: PythonPast, bytes: Uint8Array): Promise<Answer<Utterance>>;
}

export interface Activities {
  /** `approved` is the digest of the preview to which a person consented. */
  perform(
    request: EffectRequest,
    authority: Authority,
    attempt: { idempotencyKey: string; approved?: string },
  ): Promise<Outcome | Unknown>;
}
