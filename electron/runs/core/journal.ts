import type { Doubt, Preview, StepStatus, Usage } from '#shared/contract/runs';
import type { FailureRecord } from '#shared/failure';
import { type Json, type JsonObject, stringifyJson } from '#shared/json';
import { packJson, unpackJson } from '#shared/packed-json';
import type { JournalStore } from './ports';
import type { Outcome, RecordedCall, StepRecord, StepWait } from './records';

/** What is the same in every attempt at a call. */
export type CallIdentity = Pick<
  StepRecord,
  | 'key'
  | 'kind'
  | 'label'
  | 'subject'
  | 'tool'
  | 'node'
  | 'topic'
  | 'compensating'
  | 'inputDigest'
  | 'originDigest'
  | 'idempotencyKey'
  | 'madeAfterTurn'
> & { input: Json; background: boolean; startedAt?: number };

/** The state of an attempt that has not ended. */
export interface AttemptState {
  status: 'running' | 'waiting' | 'uncertain';
  wait?: StepWait;
  unsafe?: boolean;
  approved?: Preview;
  childRunId?: string;
  /** What is known of its binding so far, which stays if it never gets an outcome. */
  binding?: JsonObject;
}

export interface AttemptEnding {
  /** Absent when the driver does not get the result, or gets it out of turn. */
  turn?: number;
  finishedAt: number;
  /** It is a background call that stays out of the timeline whatever comes of it. */
  hidden: boolean;
}

/** One run's steps. Each is known by its number. */
export interface Journal {
  /** By key, each call's latest attempt as it was when the run was taken up. */
  readonly recorded: ReadonlyMap<string, RecordedCall>;
  input(number: number): Json;
  outcome(number: number): Outcome;
  open(call: CallIdentity, attempt: number, state: AttemptState): number;
  /** Also discards the reply to what it waited for before. */
  update(number: number, state: AttemptState): void;
  close(number: number, outcome: Outcome, ending: AttemptEnding): void;
  abandon(number: number, error: FailureRecord): void;
}

export function openJournal(store: JournalStore, runId: string): Journal {
  const attempts = store.recorded();
  let last = attempts.reduce((most, { number }) => Math.max(most, number), 0);
  let lastBackground = attempts.reduce((least, { number }) => Math.min(least, number), 0);
  const saved = new Set<string>();

  const pack = (value: Json): string =>
    packJson(value, (digest, text) => {
      if (!saved.has(digest)) store.savePiece(digest, text);
      saved.add(digest);
    });

  return {
    recorded: new Map(attempts.map((attempt) => [attempt.key, attempt])),
    input: (number) => unpackJson(store.step(number).input, store.readPiece),
    outcome(number) {
      const { output, error } = store.result(number);
      return { value: output === undefined ? undefined : unpackJson(output, store.readPiece), error };
    },
    open({ input, background, startedAt = Date.now(), ...identity }, attempt, state) {
      const number = background ? --lastBackground : ++last;
      store.addStep({
        runId,
        number,
        attempt,
        ...identity,
        input: pack(input),
        startedAt,
        ...fieldsOf(state),
      });
      return number;
    },
    update: (number, state) => store.changeStep(number, { ...fieldsOf(state), reply: undefined }),
    close(number, outcome, { hidden, ...ending }) {
      const { value = null, error, usage, binding, artifacts, reused, clock, isEffect } = outcome;
      // A background call joins the timeline when it fires.
      const shown = number < 0 && !error && !hidden ? { number: ++last } : undefined;
      const result = { output: error ? undefined : pack(value), error, usage, artifacts, ...(binding && { binding }) };
      const inherited = { ...(reused && { reused, unsafe: isEffect === true }), ...(clock !== undefined && { clock }) };
      store.changeStep(number, { ...shown, status: statusOf(outcome), ...ending, ...result, ...inherited });
      store.account(outcome);
    },
    abandon: (number, error) => store.changeStep(number, abandonment(error)),
  };
}

function fieldsOf({
  status,
  wait,
  unsafe = false,
  approved,
  childRunId,
  binding,
}: AttemptState): AttemptState & Pick<StepRecord, 'unsafe' | 'sentAt'> {
  const sent = unsafe && status === 'running' && { sentAt: Date.now() };
  return { status, wait, unsafe, approved, childRunId, ...sent, ...(binding && { binding }) };
}

function statusOf({ error }: Outcome): StepStatus {
  if (!error) return 'completed';
  return error.code === 'cancelled' || error.code === 'withdrawn' ? 'cancelled' : 'failed';
}

export const INTERRUPTED: FailureRecord = { code: 'interrupted', message: 'The run stopped during this attempt.' };

/** A model request that was cut off may be billed, and nobody learns for how much. Other tools cost nothing. */
export const untoldUsage = (tool?: string): Usage | undefined =>
  tool === 'model_request' ? { inputTokens: 0, outputTokens: 0, costUsd: null } : undefined;

/** Ends an attempt that gives the driver no result. The call's next attempt, if any, is a step of its own. */
export function abandonment({ code, message }: FailureRecord): Partial<StepRecord> {
  return { status: 'cancelled', finishedAt: Date.now(), error: { code, message } };
}

/** It shows what was approved, or else the arguments, since the files may no longer be as the effect found them. */
export function uncertainty(effect: { tool?: string; input: Json; approved?: Preview }, doubt: Doubt): StepWait {
  const preview = effect.approved ?? { title: effect.tool ?? '', kind: 'text', text: stringifyJson(effect.input, 2) };
  return { kind: 'uncertain', preview, ...doubt, since: Date.now() };
}
