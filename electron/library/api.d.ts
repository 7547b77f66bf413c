// The public API, shipped as it is written. It imports nothing, so a consumer needs no other package to compile, and
// index.ts is checked against it.

export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };
export type Ability = 'read' | 'write' | 'command' | 'network' | 'model';

/** Something that went wrong in a foreseen way. */
export declare class Failure extends Error {
  constructor(code: string, message: string);
  /** Stable and in snake_case. */
  readonly code: string;
  /** Longer text, such as a traceback or test output. */
  readonly trace?: string;
  readonly data?: Json;
}

// Validating

export interface Diagnostic {
  severity: 'error' | 'warning';
  file: string;
  line: number;
  column: number;
  code: string;
  message: string;
}

export interface ValidationReport {
  /** Whether there is no error. There may be warnings. */
  ok: boolean;
  format: string;
  name?: string;
  digest: string;
  diagnostics: Diagnostic[];
}

/** A program that need not be on disk. */
export interface ProgramFiles {
  format: 'python' | 'oaf' | 'colossus' | 'process';
  /** The name of its main file or, for a package, of its folder. */
  entry: string;
  /** By POSIX path: relative to the package's folder, or the names of the main file and its companions. */
  files: Record<string, string | Uint8Array>;
}

/** Checks a program, at a path or given as files, and runs none of it. An invalid one resolves with `ok: false`. */
export declare function validate(program: string | ProgramFiles): Promise<ValidationReport>;

// Compiling

/** Compiles OpenAgentFlow source. Throws the `Failure` `invalid`, whose `data` is the diagnostics. */
export declare function compileOaf(source: string, target?: 'ir'): JsonObject;
export declare function compileOaf(source: string, target: 'langgraph' | 'dot'): string;

export type StageOutcome =
  | 'succeeded'
  | 'failed'
  | 'timed_out'
  | 'canceled'
  | 'skipped'
  | 'signal_received'
  | 'approved'
  | 'rejected'
  | 'expired';

export type ProcessStage = {
  schemaVersion: 1;
  stageId: string;
  name: string;
  dependsOn: { stageId: string; outcomes: StageOutcome[] }[];
  dependencyMode?: 'all' | 'any';
  timeoutMs?: number;
  metadata?: JsonObject;
} & (
  | {
      kind: 'task';
      taskDefinitionId: string;
      taskDefinitionVersion: string;
      retryPolicy?: { maximumAttempts: number };
      compensationForStageId?: string;
    }
  | { kind: 'wait'; durationMs: number }
  | { kind: 'await_signal'; signalType: string; correlationKey?: string }
  | { kind: 'gate'; gateType: string; gateDefinitionId: string; configuration?: JsonObject; expiresInMs?: number }
);

export interface ProcessLimits {
  maximumStages: number;
  maximumDependenciesPerStage: number;
  maximumDependentsPerStage: number;
  maximumAttemptsPerTask: number;
  maximumSignalBytes: number;
  maximumRetainedSignals: number;
  maximumTransitionsPerAdvance: number;
  maximumRetainedOperations: number;
  maximumRunDurationMs: number;
  maximumGateDurationMs: number;
}

export interface ProcessDefinitionInputV1 {
  processId: string;
  version: string;
  name: string;
  stages: ProcessStage[];
  cancellationTriggers?: { kind: 'signal'; signalType: string; correlationKey?: string; reasonCode: string }[];
  limits?: Partial<ProcessLimits>;
}

export interface ProcessDefinitionV1 extends ProcessDefinitionInputV1 {
  schemaVersion: 1;
  limits: ProcessLimits;
  definitionDigest: `sha256:${string}`;
}

/** Validates a definition, fills in its limits and adds its digest. Throws the `Failure` `invalid_process`. */
export declare function createProcessDefinitionV1(input: ProcessDefinitionInputV1): ProcessDefinitionV1;

// The host

export interface Program {
  id: string;
  name: string;
  format: string;
  summary: string;
  tags: string[];
  abilities: Ability[];
  usable: boolean;
  /** Why it is not usable. */
  obstacle?: { code: string; message: string; remedy: string };
  tested: boolean;
  /** The commit, when it is published. */
  revision?: string;
}

export interface Source {
  id: string;
  label: string;
  path: string;
}

/** Progress of a test or publication. A failure is thrown, with any test output as its `trace`. */
export type GateEvent =
  | { kind: 'stage'; stage: 'validate' | 'test' | 'commit' }
  | { kind: 'output'; text: string }
  | { kind: 'done'; validation: ValidationReport; revision?: string };

export type RunStatus =
  'queued' | 'running' | 'waiting' | 'uncertain' | 'interrupted' | 'completed' | 'failed' | 'cancelled';

/** Exactly what an effect will do, or was about to. */
export interface Preview {
  title: string;
  text: string;
}

/** Something that a run, or one of its children, waits for. */
export type Wait = { runId: string; key: string } & (
  | { kind: 'question'; question: { kind: 'approval' | 'input'; prompt: string } }
  | { kind: 'consent'; ability: Ability; preview: Preview }
  | { kind: 'uncertain'; preview: Preview; reason: string }
  | { kind: 'signal'; type: string; correlationKey?: string }
  | { kind: 'timer' }
);

export interface RunSummary {
  id: string;
  program: string;
  status: RunStatus;
  /** Milliseconds since the epoch. */
  createdAt: number;
  finishedAt?: number;
}

export interface Run extends RunSummary {
  input: Json;
  output?: Json;
  error?: { code: string; message: string; trace?: string };
  waits: Wait[];
}

export interface RunRequest {
  /** `NAME`, `NAME@VERSION` or `NAME@COMMIT`. Naming a path is consent to run what is there. */
  program: { name: string } | { path: string };
  input: Json;
  workdir: string;
  /** Granted for the whole run. */
  allow?: Ability[];
  /** The same request under this key gives the same run. */
  idempotencyKey?: string;
  /** Use the default model wherever the program names one that is not connected. */
  useDefaultModel?: boolean;
  /** Consent to run with no sandbox, on a system that has none. */
  unconfined?: boolean;
}

/** `key` may be left out when only one call of that kind waits. */
export interface WaitingCall {
  id: string;
  key?: string;
}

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
    authorize: (request: { programIds: string[] }) => Promise<void>;
    revoke: (request: { programIds: string[] }) => Promise<void>;
  };
  authoring: {
    test: (request: { path: string }, signal?: AbortSignal) => AsyncIterable<GateEvent>;
    publish: (request: { path: string; replace?: boolean }, signal?: AbortSignal) => AsyncIterable<GateEvent>;
  };
  /** A method that moves a run resolves once the change is stored. `settled` waits for what follows. */
  runs: {
    start: (request: RunRequest) => Promise<Run>;
    settled: (id: string) => Promise<Run>;
    show: (request: { id: string }) => Promise<Run>;
    list: (filter: { program?: string; statuses?: RunStatus[]; limit?: number }) => Promise<RunSummary[]>;
    inbox: () => Promise<Wait[]>;
    answer: (request: WaitingCall & { answer: Json }) => Promise<Run>;
    consent: (request: WaitingCall & { decision: 'once' | 'run' | 'always' | 'deny' }) => Promise<Run>;
    resolve: (request: WaitingCall & { as: 'done' | 'retry' | 'fail'; result?: Json }) => Promise<Run>;
    signal: (request: { id: string; type: string; correlationKey?: string; payload?: Json }) => Promise<Run>;
    resume: (request: { id: string }) => Promise<Run>;
    cancel: (request: { id: string }) => Promise<Run>;
  };
  /** Leaves the runs that are under way interrupted. Closing twice is harmless. */
  close: () => Promise<void>;
}

export type HostOptions = {
  /** In place of `process.env`: keys, the default model and PATH. */
  env?: Record<string, string | undefined>;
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

export declare function createHost(options?: HostOptions): Host;
