import type { Preview } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import type { Snapshot } from '#shared/formats/format';
import type { Json } from '#shared/json';
import type { EffectRequest } from '#shared/run-context';
import type { Database } from '../../../store/database';
import type { Tools } from '../../../tools';
import type { PreparedCall, ToolScope } from '../../../tools/tool';
import type { Profiles } from '../../profiles';
import type { LoadedProgram, Programs } from '../../programs';
import type { Attempt, CallIdentity, Journal, Progress } from '../../store/journal';
import type { Ledger } from '../../store/ledger';
import type { RunRow, Terms } from '../../store/runs';
import type { Outcome, Reply, StepRow, StepWait } from '../../store/steps';
import type { Writer } from '../../store/writer';
import { fromColumn, toColumn } from '../../values';

/** What the engine lends to each run that it drives. */
export interface Services {
  db: Database;
  tools: Pick<Tools, 'prepare' | 'redact' | 'refuseSecrets'>;
  /** For a child that was not pinned with its parent. */
  pinFromCatalog(reference: string): Promise<{ snapshot: Snapshot; profiles: Profiles }>;
  programs: Programs;
  /** Commits `change`, then drives the runs that it names, and their ancestors. */
  advance(change: () => string[]): void;
  announce(program: string, wait: StepWait): void;
}

/** Why nobody knows whether the effect happened. */
export type Unknown = { unknown: string };

/** An effect whose arguments were accepted, and which has changed nothing yet. */
export interface ReadyEffect extends Omit<PreparedCall, 'run'> {
  /** Call once its intent is durable. */
  dispatch(call: OpenCall): Promise<Outcome | Unknown>;
}

/** A run that is being driven, in this process or in a Temporal workflow. */
export interface ActiveRun extends Omit<Services, 'db' | 'tools'> {
  ledger: Ledger;
  tools: Pick<Tools, 'redact'>;
  row: RunRow;
  lineage: string[];
  terms: Terms;
  program: LoadedProgram;
  journal: Journal;
  writer: Pick<Writer, 'atomically' | 'durable'>;
  prepare(request: EffectRequest, scope: ToolScope): Promise<ReadyEffect>;
  /** Rings at `time` or earlier. Returns the function that calls it off. */
  alarm(time: number, ring: () => void): () => void;
  /** Tells the run that one of its calls has nothing to do. */
  onParked(): void;
}

/**
 * Why a call is asked to stop: the run was cancelled, the driver withdrew the call or ended without it, or this
 * process is letting go of the run.
 */
export type StopCause = 'cancelled' | 'withdrawn' | 'unwanted' | 'dropped';

/** A call that has no result yet. */
export interface OpenCall {
  readonly identity: CallIdentity;
  /** Its latest attempt, as an earlier owner left it. */
  readonly previous?: StepRow;
  /** What its open attempt waits for. */
  readonly wait?: StepWait;
  /** The latest cause. */
  readonly stopped?: StopCause;
  /** Set while it has nothing to do before `until`. A `busy` call waits for work that is under way elsewhere. */
  readonly parked?: { until: number; busy: boolean };
  onStop?: (cause: StopCause) => void;
  stop(cause: StopCause): void;
  throwIfStopped(): void;
  /** Journals its state, opening an attempt if none is open. */
  record(progress: Progress): Attempt;
  /** Ends the open attempt, if any, without a result. */
  abandon(failure: Failure): void;
  close(outcome: Outcome, turn?: number): void;
  /** Resolves when it is worth looking again: at `until`, or when anything has arrived for the run. */
  park(until?: number, busy?: boolean): Promise<void>;
  wake(): void;
  /** Journals what it waits for, unless that is there already, and returns what the journal has. */
  waitFor(wait: StepWait, approved?: Preview): StepWait;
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

export function openCall(run: ActiveRun, identity: CallIdentity): OpenCall {
  const { ledger, journal, writer, row } = run;
  const recorded = journal.recorded.get(identity.place.key);
  const previous = recorded && ledger.step(row.id, recorded.number);
  let attempts = recorded?.attempt ?? 0;
  let attempt: Attempt | undefined = previous?.finished_at === null ? recorded : undefined;
  let resume = (): void => {};

  const call: { -readonly [Key in keyof OpenCall]: OpenCall[Key] } = {
    identity,
    previous,
    wait: attempt && fromColumn(previous?.wait ?? null),
    stop(cause) {
      call.stopped = cause;
      call.onStop?.(cause);
      call.wake();
    },
    throwIfStopped() {
      if (call.stopped) throw stopFailure(call.stopped);
    },
    record(progress) {
      call.wait = progress.wait;
      if (attempt) journal.update(attempt, progress);
      attempt ??= journal.open(identity, ++attempts, progress);
      return attempt;
    },
    abandon(failure) {
      if (attempt) journal.abandon(attempt, failure);
      attempt = undefined;
      call.wait = undefined;
    },
    close: (outcome, turn) => journal.close(attempt ?? call.record({ status: 'running' }), outcome, turn),
    park(until = Infinity, busy = false) {
      const callOff = until < Infinity ? run.alarm(until, call.wake) : undefined;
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
      // Durable at once: a reply can be stored only beside a wait that others can see.
      writer.atomically(() =>
        call.record({ status: uncertain ? 'uncertain' : 'waiting', unsafe: uncertain, wait, approved }),
      );
      run.announce(row.program, wait);
      return wait;
    },
    reply: () => attempt && ledger.reply(row.id, attempt.number),
    offer: (reply) => void writer.atomically(() => attempt && ledger.storeReply(row.id, attempt.number, reply)),
  };
  return call;
}

function samePreview(a: StepWait, b: StepWait): boolean {
  return a.kind !== 'consent' || b.kind !== 'consent' || toColumn(a.preview) === toColumn(b.preview);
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

export const deadline = (ms: number | undefined): { since: number; until?: number } => {
  const since = Date.now();
  return { since, until: ms === undefined ? undefined : since + ms };
};
