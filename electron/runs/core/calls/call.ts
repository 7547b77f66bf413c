import type { Preview } from '#shared/contract/runs';
import { Failure, type FailureRecord } from '#shared/failure';
import type { LoadedProgram } from '#shared/formats/loaded';
import { canonicalJson, type Json } from '#shared/json';
import type { Place } from '#shared/run-context';
import type { AttemptState, CallIdentity, Journal } from '../journal';
import type { EffectHandle, Ports, StopCause } from '../ports';
import type { Outcome, Reply, RunRecord, StepRecord, StepWait, Terms } from '../records';
import type { Reuse } from '../reuse';
import { refuseWait } from '../trial';
import type { Slots } from './slots';
import type { Timers } from './timers';

/** A run that is being driven. */
export interface ActiveRun extends Ports {
  /** As it was when the run was taken up. */
  record: RunRecord;
  terms: Terms;
  program: LoadedProgram;
  journal: Journal;
  slots: Slots;
  timers: Timers;
  /** Present when it has a past. */
  reuse?: Reuse;
  /** Tells the run that one of its calls has nothing to do. */
  onParked(): void;
}

/** A call that has no result yet. */
export interface OpenCall extends EffectHandle {
  readonly place: Place;
  readonly identity: CallIdentity;
  /** Its latest attempt, as it was when the run was taken up. */
  readonly previous?: StepRecord;
  /** What its open attempt waits for. */
  readonly wait?: StepWait;
  /** Set while it has nothing to do before `until`. A `busy` call waits for work that is under way elsewhere. */
  readonly parked?: { until: number; busy: boolean };
  stop(cause: StopCause): void;
  throwIfStopped(): void;
  /** Journals its state, opening an attempt if none is open. */
  record(state: AttemptState): void;
  /** Ends the open attempt, if any, without a result. */
  abandon(error: FailureRecord): void;
  /** Returns the time to which it sets the run's clock, as the journal has it. */
  close(outcome: Outcome, turn?: number): number;
  /** Resolves when it is worth looking again: at `until`, or when anything has arrived for the run. */
  park(until?: number, busy?: boolean): Promise<void>;
  wake(): void;
  /** Journals what it waits for, unless that is there already, and returns what the journal has. */
  waitFor(wait: StepWait, approved?: Preview): StepWait;
  /** Journals a new wait. With a `refusal`, it is the next attempt that waits, and the open one ends for that reason. */
  putOff(state: Pick<AttemptState, 'approved' | 'binding'> & { wait: StepWait }, refusal?: FailureRecord): void;
  /** The stored reply, if one has come. */
  reply(): Reply | undefined;
  /** Stores a reply of the engine's own, unless another came first. */
  offer(reply: Reply): void;
}

export function stopFailure(cause: StopCause): Failure {
  if (cause === 'cancelled') return new Failure('cancelled', 'The run was cancelled.');
  if (cause === 'dropped') return new Failure('dropped', 'This process no longer drives the run.');
  return new Failure('withdrawn', 'The call was withdrawn.');
}

export const timeoutFailure = (what: string, ms = 0): Failure => new Failure('timeout', `${what} within ${ms} ms.`);

export function openCall(run: ActiveRun, place: Place, identity: CallIdentity): OpenCall {
  const { runs, steps, journal, record } = run;
  const recorded = journal.recorded.get(place.key);
  const previous = recorded && steps.step(recorded.number);
  let attempts = previous?.attempt ?? 0;
  /** The number of its open attempt. */
  let step = previous?.finishedAt === undefined ? previous?.number : undefined;
  let resume = (): void => {};

  function beginWait(state: AttemptState & { wait: StepWait }, refusal?: FailureRecord): void {
    if (run.terms.trial && !place.background) refuseWait(identity.label, state.wait);
    if (!place.background) run.reuse?.onWait();
    if (identity.kind === 'sleep') {
      // Nobody replies to a sleep, so any number of them can share the next commit.
      call.record(state);
      return;
    }
    // Durable at once: a reply can be stored only beside a wait that others can see.
    steps.atomically(() => {
      if (refusal) call.abandon(refusal);
      call.record(state);
    });
    run.announce(record.program, state.wait);
  }

  const call: { -readonly [Key in keyof OpenCall]: OpenCall[Key] } = {
    place,
    identity,
    idempotencyKey: identity.idempotencyKey,
    previous,
    wait: step === undefined ? undefined : previous?.wait,
    stop(cause) {
      call.stopped = cause;
      call.onStop?.(cause);
      run.slots.stopWaiting(call);
      call.wake();
    },
    throwIfStopped() {
      if (call.stopped) throw stopFailure(call.stopped);
    },
    record(state) {
      call.wait = state.wait;
      if (step === undefined) step = journal.open(identity, ++attempts, state);
      else journal.update(step, state);
    },
    abandon(error) {
      if (step !== undefined) journal.abandon(step, error);
      step = undefined;
      call.wait = undefined;
    },
    close(outcome, turn) {
      // An attempt that ended earlier with no turn, as when its driver had gone, now has one.
      if (previous?.status === 'completed' || previous?.status === 'failed') {
        steps.changeStep(previous.number, { turn });
        return previous.clock ?? previous.finishedAt ?? 0;
      }
      step ??= journal.open(identity, ++attempts, { status: 'running' });
      const finishedAt = Date.now();
      journal.close(step, outcome, { turn, finishedAt, hidden: identity.kind === 'now' });
      return outcome.clock ?? finishedAt;
    },
    park(until = Infinity, busy = false) {
      const callOff = until < Infinity ? run.alarm(until, call.wake) : undefined;
      run.slots.leave(call);
      call.parked = { until, busy };
      run.onParked();
      return new Promise<void>((resolve) => (resume = resolve)).finally(callOff);
    },
    wake() {
      call.parked = undefined;
      resume();
    },
    waitFor(wait, approved) {
      if (call.wait?.kind === wait.kind && samePreview(call.wait, wait)) return call.wait;
      const uncertain = wait.kind === 'uncertain';
      beginWait({ status: uncertain ? 'uncertain' : 'waiting', unsafe: uncertain, wait, approved });
      return wait;
    },
    putOff: (state, refusal) => beginWait({ ...state, status: 'waiting' }, refusal),
    reply: () => (step === undefined ? undefined : runs.reply(record.id, step)),
    offer: (reply) => void steps.atomically(() => step !== undefined && runs.storeReply(record.id, step, reply)),
  };
  return call;
}

function samePreview(a: StepWait, b: StepWait): boolean {
  if (a.kind !== 'consent' || b.kind !== 'consent') return true;
  // Two runs of one program, one within the other, can be at their caps in the same words.
  if (a.cap && a.need?.resource !== b.need?.resource) return false;
  return canonicalJson([a.preview, a.held ?? null]) === canonicalJson([b.preview, b.held ?? null]);
}

/** Parks until a reply comes. Gives nothing when `until` passes first. `look` may store a reply of its own finding. */
export async function awaitReply(call: OpenCall, until = Infinity, look?: () => void): Promise<Json | undefined> {
  for (;;) {
    call.throwIfStopped();
    if (!call.reply()) look?.();
    if (Date.now() >= until) call.offer({ expired: true });
    const reply = call.reply();
    if (reply) return 'value' in reply ? reply.value : undefined;
    await call.park(until);
  }
}

export async function awaitTime(call: OpenCall, until = 0): Promise<{ value: null }> {
  while (Date.now() < until) {
    await call.park(until);
    call.throwIfStopped();
  }
  return { value: null };
}

/** Programs write "never" as the largest number that they know, which no date or column can hold. */
const END_OF_TIME = Date.UTC(9999, 11, 31);

/** Such a number may also have become a `bigint` on its way here. */
export const timeAfter = (since: number, ms: number): number => Math.min(since + Number(ms), END_OF_TIME);

export const deadline = (ms: number | undefined, since = Date.now()): { since: number; until?: number } => ({
  since,
  until: ms === undefined ? undefined : timeAfter(since, ms),
});
