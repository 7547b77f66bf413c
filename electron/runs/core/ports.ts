// What the core needs from an engine. The local one answers from SQLite, and Temporal's from a workflow's memory.
import type { RunFiles } from '#shared/files';
import type { Snapshot } from '#shared/formats/format';
import type { Programs } from '#shared/formats/loaded';
import type { Json } from '#shared/json';
import type { ReadPiece, SavePiece } from '#shared/packed-json';
import type { EffectRequest, ReceivedSignal, SignalFilter, Surroundings } from '#shared/run-context';
import type { PreparedCall, Release, ToolScope } from '../../tools/tool';
import type { Grant } from './consent';
import type { Profiles } from './profiles';
import type {
  NewRun,
  Outcome,
  RecordedCall,
  Reply,
  RunRecord,
  RunValues,
  SignInWait,
  StepRecord,
  StepWait,
} from './records';
import type { KeptCall } from './reuse/kept';

/** What a run's calls read and write beside its own journal. Write only within `JournalStore.atomically`. */
export interface RunStore {
  run(id: string): RunRecord;
  values(id: string): RunValues;
  /** Returns its id. */
  insertRun(run: NewRun): string;
  /** Returns the runs that now have a cancel to carry out. */
  requestCancel(id: string): string[];
  reply(runId: string, number: number): Reply | undefined;
  /** Does nothing when another reply came first. */
  storeReply(runId: string, number: number, reply: Reply): void;
  /** The oldest match that was sent to any of these runs. */
  findSignal(runIds: string[], filter: SignalFilter): FoundSignal | undefined;
  grants(rootId: string, digest: string | undefined): Grant[];
}

/** One signal satisfies one call, which consumes it. */
export type FoundSignal = { signal: ReceivedSignal; consume(): void };

/** Where one run's steps are kept. Writes keep their order, and are durable only when the last two methods say so. */
export interface JournalStore {
  /** Every attempt, each call's latest one last. */
  recorded(): RecordedCall[];
  step(number: number): StepRecord;
  result(number: number): Pick<StepRecord, 'output' | 'error'>;
  readPiece: ReadPiece;
  savePiece: SavePiece;
  addStep(step: StepRecord): void;
  /** A member that is given as undefined is cleared. */
  changeStep(number: number, change: Partial<StepRecord>): void;
  /** Credits what a call used and made to the run and to its ancestors. */
  account(outcome: Pick<Outcome, 'usage' | 'artifacts'>): void;
  recordCancel(turn: number): void;
  /** Resolves once all that was written would survive a crash. */
  durable(): Promise<void>;
  /** Makes all that was written durable together with `work`, or none of it. */
  atomically<Result>(work: () => Result): Result;
}

/** Something that a tree of runs has settled about its past, such as that a call is taken. Positions count from 0. */
export type Mark = { position: number; name: string; value: string };

/** The past that a run shares with its children. */
export interface PastStore {
  calls(): KeptCall[];
  readPiece: ReadPiece;
  marksFrom(position: number): Mark[];
  /** Only within `JournalStore.atomically`. */
  addMark(mark: Mark): void;
  /** Those in which an effect is held back. */
  runsWithHolds(): string[];
}

/** Why nobody knows whether the effect happened, and what the tool had printed by then. */
export type Unknown = { unknown: string; trace?: string };

/**
 * Why a call is asked to stop: the run was cancelled, the driver withdrew the call or ended without it, or the engine
 * is letting go of the run.
 */
export type StopCause = 'cancelled' | 'withdrawn' | 'unwanted' | 'dropped';

/** What whoever carries an effect out knows of its call. */
export interface EffectHandle {
  readonly idempotencyKey: string;
  /** The latest cause. */
  readonly stopped?: StopCause;
  onStop?: (cause: StopCause) => void;
}

/** An effect whose arguments were accepted, and which has changed nothing yet. */
export interface ReadyEffect extends Omit<PreparedCall, 'run' | 'reserve'> {
  /** As `PreparedCall.reserve`, for the call with this key. */
  reserve?(signal: AbortSignal, key: string): Promise<Release>;
  /** Present where its changes are recorded. Gives a sentence when they could not all be undone. */
  whyNoUndo?(): Promise<string | undefined>;
  /** Call once its intent is durable. */
  dispatch(call: EffectHandle): Promise<Outcome | Unknown>;
}

export interface Ports {
  runs: RunStore;
  steps: JournalStore;
  /** Asked only by a run whose terms say that it has one. */
  past(): PastStore;
  programs: Programs;
  /** Absent where the driver runs apart from the bytes. */
  files?: RunFiles;
  prepare(request: EffectRequest, scope: ToolScope): Promise<ReadyEffect>;
  /** Those of the machine, with a seed that no other run has. */
  surroundings(): Surroundings;
  /** Masks every known secret. */
  redact<Value extends Json>(value: Value): Value;
  /** For a child that was not pinned with its parent. */
  pinFromCatalog(reference: string): Promise<{ snapshot: Snapshot; profiles: Profiles }>;
  /** Commits `change`, then drives the runs that it names, and their ancestors. */
  advance(change: () => string[]): void;
  /** Drives a child that is queued or interrupted, as soon as there is room for it. */
  takeUp(childId: string): void;
  /** Tells the user of a new wait. */
  announce(program: string, wait: StepWait): void;
  /** Call once the wait is durable. Gives the time of a sign-in that ends it, unless that comes as a stored reply. */
  watchSignIn(wait: SignInWait, found: (at: number) => void): void;
  /** Rings at `time` or earlier. Returns the function that calls it off. */
  alarm(time: number, ring: () => void): () => void;
  /** Runs `action` once every promise callback that is due has run. */
  defer(action: () => void): void;
}
