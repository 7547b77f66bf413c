// The library's public types. Each picks from the contract what the library promises, so that a field which is added
// for the window does not become public by itself. The build writes them out in full, as out/api.d.ts.
import type * as authoring from '#shared/contract/authoring';
import type * as catalog from '#shared/contract/catalog';
import type * as changes from '#shared/contract/changes';
import type * as evals from '#shared/contract/evals';
import type * as runs from '#shared/contract/runs';
import type * as sources from '#shared/contract/sources';
import type { FailureRecord } from '#shared/failure';
import type { FileValue } from '#shared/files';
import type { Json } from '#shared/json';
import type { Question } from '#shared/run-context';
import type { RunOptions } from '#shared/run-options';

export type { Ability } from '#shared/abilities';
export type { RunStatus } from '#shared/contract/runs';
export type { Diagnostic } from '#shared/formats/format';
export type {
  Limits as ProcessLimits,
  Outcome as StageOutcome,
  ProcessDefinitionInputV1,
  ProcessDefinitionV1,
  Stage as ProcessStage,
} from '#shared/formats/process/definition';
export type { Json, JsonObject } from '#shared/json';

/** The member of a union that has this `kind`, with only some of its other fields. */
type Variant<Union, Kind, Field extends keyof Extract<Union, { kind: Kind }> = never> = { kind: Kind } & Pick<
  Extract<Union, { kind: Kind }>,
  Field
>;

export interface ValidationReport
  extends Pick<authoring.ValidationReport, 'format' | 'name' | 'digest' | 'diagnostics'> {
  /** Whether there is no error. There may be warnings. */
  ok: boolean;
}

/** A program that need not be on disk. */
export interface ProgramFiles {
  format: 'typescript' | 'script' | 'python' | 'oaf' | 'colossus' | 'process';
  /** The name of its main file or, for a package, of its folder. */
  entry: string;
  /** By POSIX path: relative to the package's folder, or the names of the main file and its companions. */
  files: Record<string, string | Uint8Array>;
}

export interface Program
  extends Pick<
      catalog.ProgramSummary,
      | 'id'
      | 'name'
      | 'format'
      | 'summary'
      | 'tags'
      | 'abilities'
      | 'connections'
      | 'servers'
      | 'usable'
      | 'tested'
      | 'revision'
    >,
    Partial<Pick<catalog.ProgramSummary, 'reference'>> {
  /** Why it is not usable. */
  obstacle?: { code: string } & Pick<catalog.Obstacle, 'message' | 'remedy'>;
}

export type Source = Pick<sources.Source, 'id' | 'label' | 'path'>;

/** Progress of a test or publication. A failure is thrown, with any test output as its `trace`. */
export type GateEvent =
  | Variant<authoring.GateEvent, 'stage', 'stage'>
  | Variant<authoring.GateEvent, 'output', 'text'>
  | (Variant<authoring.GateEvent, 'done', 'revision'> & { validation: ValidationReport });

/** Exactly what an effect will do, or was about to. */
export type Preview = Pick<runs.Preview, 'title' | 'text'>;

/** Why an effect of a continued run waits whatever the grants, and the `earlier` call that it waits because of. */
export type Hold = Pick<runs.Hold, 'reason'> & { earlier: Preview };

/** The sign-in to a `connection` or an MCP `server` that a wait for the signal `sign_in` stands for. */
export type SignIn = Pick<runs.WaitOf<'sign_in'>, 'reason' | 'lacks'> & { connection?: string; server?: string };

/** Something that a run, or one of its children, waits for. */
export type Wait = Pick<runs.Wait, 'runId' | 'key'> &
  (
    | (Variant<runs.Wait, 'question'> & { question: Pick<Question, 'kind' | 'prompt'> })
    | (Variant<runs.Wait, 'consent', 'ability' | 'resource'> & { preview: Preview; held?: Hold })
    | (Variant<runs.Wait, 'uncertain', 'reason' | 'trace'> & { preview: Preview })
    | (Variant<runs.Wait, 'signal', 'type' | 'correlationKey'> & { signIn?: SignIn })
    | Variant<runs.Wait, 'timer', 'reason'>
  );

export interface RunSummary extends Pick<runs.RunSummary, 'id' | 'program' | 'status' | 'finishedAt'> {
  /** Milliseconds since the epoch. */
  createdAt: number;
}

/** A file in a run's result, or one that it sent. */
export interface RunFile extends Pick<FileValue, 'media_type' | 'size'> {
  /** Safe on every system, and unlike that of the run's other files. */
  name: string;
  /** A read-only copy, which lasts as long as the run is kept. */
  path: string;
}

export interface Run extends RunSummary, Pick<runs.Run, 'input' | 'output' | 'warnings' | 'continues'> {
  /** How many earlier calls a continued run has reused. */
  reused?: Pick<NonNullable<runs.Run['reused']>, 'count'>;
  /** Always given. It is optional so that a `Run` which older code builds, as in its tests, still compiles. */
  files?: RunFile[];
  error?: Pick<FailureRecord, 'code' | 'message' | 'trace'>;
  waits: Wait[];
}

export interface RunRequest
  extends Pick<runs.StartRequest, 'input' | 'workdir' | 'allow' | 'idempotencyKey' | keyof RunOptions> {
  /** `NAME`, `NAME@VERSION` or `NAME@COMMIT`. Naming a path is consent to run what is there. */
  program: { name: string } | { path: string };
}

/** `key` may be left out when only one call of that kind waits. */
export interface WaitingCall {
  id: string;
  key?: string;
}

export type EvalRequest = Pick<
  evals.EvalRequest,
  'programs' | 'models' | 'cases' | 'checks' | 'workdir' | 'judge' | 'budgetUsd' | 'allow' | keyof RunOptions
>;

type CellFields = 'case' | 'column' | 'status' | 'runId' | 'differs' | 'error' | 'checks' | 'costUsd' | 'durationMs';

export interface Eval
  extends Pick<evals.Eval, 'id' | 'status' | 'notice' | 'columns' | 'counts' | 'spentUsd' | 'unpriced'> {
  cases: Pick<evals.EvalCase, 'name' | 'runId'>[];
  /** Case by case. */
  cells: Pick<evals.Cell, CellFields>[];
}

export interface EvalCase extends Pick<evals.CaseDetail, 'name' | 'input' | 'baseline'> {
  cells: Pick<evals.CellDetail, CellFields | 'output'>[];
}

/** All that a run did to one path in its folder. */
export type Change = Pick<changes.Change, 'path' | 'change' | 'from' | 'state'>;

export type UndoRequest = Pick<changes.UndoRequest, 'id' | 'paths' | 'shared' | 'dryRun'>;

export type UndoResult = Pick<changes.UndoResult, 'ok' | 'restored' | 'conflicts' | 'reasons' | 'remains'>;

export type TestRequest = { id: string; path?: string; name?: string; replace?: boolean };

export interface Host {
  /** Starts a run, and resolves when it has ended or needs someone. A failed run resolves too. */
  run: (request: RunRequest) => Promise<Run>;
  catalog: {
    list: () => Promise<{ revision: number; programs: Program[] }>;
    refresh: () => Promise<{ revision: number; programs: Program[] }>;
  };
  sources: {
    list: () => Promise<Source[]>;
    bindFolder: (request: { path: string }) => Promise<Source>;
    unbind: (request: { id: string }) => Promise<void>;
    /** A program with a starter's name is refused without `takeStarterNames`. */
    authorize: (request: { programIds: string[]; takeStarterNames?: boolean }) => Promise<void>;
    revoke: (request: { programIds: string[] }) => Promise<void>;
  };
  authoring: {
    /** With `update`, it first records again the recorded tests that fail. */
    test: (request: { path: string; update?: boolean }, signal?: AbortSignal) => AsyncIterable<GateEvent>;
    publish: (request: { path: string; replace?: boolean }, signal?: AbortSignal) => AsyncIterable<GateEvent>;
  };
  /** A method that moves a run resolves once the change is stored. `settled` waits for what follows. */
  runs: {
    start: (request: RunRequest) => Promise<Run>;
    settled: (id: string) => Promise<Run>;
    show: (request: { id: string }) => Promise<Run>;
    list: (filter: { program?: string; statuses?: runs.RunStatus[]; limit?: number }) => Promise<RunSummary[]>;
    inbox: () => Promise<Wait[]>;
    answer: (request: WaitingCall & { answer: Json }) => Promise<Run>;
    consent: (request: WaitingCall & { decision: Exclude<runs.ConsentDecision, 'similar'> }) => Promise<Run>;
    resolve: (request: WaitingCall & { as: 'done' | 'retry' | 'fail'; result?: Json }) => Promise<Run>;
    signal: (request: { id: string; type: string; correlationKey?: string; payload?: Json }) => Promise<Run>;
    resume: (request: { id: string }) => Promise<Run>;
    cancel: (request: { id: string }) => Promise<Run>;
  };
  /** Leaves the runs that are under way interrupted. Closing twice is harmless. */
  close: () => Promise<void>;
}

/** What `createHost` gives. `Host` stays as it is, so that a stand-in which was written for it still compiles. */
export interface FullHost extends Host {
  runs: Host['runs'] & {
    /** A new run of the current code, or of `program`, which reuses what the run `id` finished before `fromStep`. */
    continue: (
      request: { id: string; fromStep?: number } & Partial<Omit<RunRequest, 'workdir' | 'idempotencyKey'>>,
    ) => Promise<Run>;
  };
  /** An eval goes on in the background. `settled` waits until it stops, and `case` gives the outputs of one case. */
  evals: {
    start: (request: EvalRequest) => Promise<Eval>;
    settled: (id: string) => Promise<Eval>;
    show: (request: { id: string }) => Promise<Eval>;
    case: (request: { id: string; case: number }) => Promise<EvalCase>;
    cancel: (request: { id: string }) => Promise<Eval>;
    resume: (request: { id: string; budgetUsd?: number | null }) => Promise<Eval>;
    remove: (request: { id: string }) => Promise<void>;
  };
  /** Turns a run into a test beside its program. `path` names the working copy; by default it is the source that was run. */
  recordings: {
    preview: (request: TestRequest) => Promise<{ path: string; text: string; warnings: string[] }>;
    save: (request: TestRequest) => Promise<{ path: string; warnings: string[] }>;
  };
  /** What a run changed in its folder. An undo that leaves something alone resolves with `ok: false`. */
  changes: {
    list: (request: { id: string }) => Promise<Change[]>;
    diff: (request: { id: string; path: string }) => Promise<Pick<changes.ChangeDiff, 'patch' | 'omitted'>>;
    undo: (request: UndoRequest) => Promise<UndoResult>;
    redo: (request: UndoRequest) => Promise<UndoResult>;
  };
}

export type HostOptions = {
  /** In place of `process.env`: keys, the default model and PATH. */
  env?: Record<string, string | undefined>;
  /** Told of what does not stop a run from starting, such as a grant that does nothing. By default, Node warns. */
  onWarning?: (message: string) => void;
} & (
  | {
      /** By default the one that the app and the command line share. */
      dataFolder?: string;
      inMemory?: false;
    }
  | {
      /** Starts with only the starters, and leaves nothing behind. */
      inMemory: true;
      dataFolder?: never;
    }
);
