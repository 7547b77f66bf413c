import type { ChildProcess } from 'node:child_process';
import type { Check } from '#shared/contract/system';

/** A process sees the system's programs and libraries, the paths named here, and an empty home. Nothing else. */
export interface SandboxRequest {
  argv: string[];
  cwd: string;
  /** Visible at their own paths. */
  readable: string[];
  writable: string[];
  /** Masked even when they lie inside a visible path. */
  hidden?: string[];
  network?: boolean;
  /** The whole environment, apart from HOME and TMPDIR. */
  env: Record<string, string>;
  /** For each process. macOS does not enforce it. */
  memoryBytes?: number;
  /** macOS cannot tie descendants to the process as Linux does, so there this forbids starting any. */
  noSurvivors?: boolean;
  /** Aborting ends the process and all its descendants. */
  signal?: AbortSignal;
  /** The user's explicit consent to run without a sandbox where the system has none. */
  unconfined?: boolean;
}

/** One operating system's way to confine a process. */
export interface Confinement {
  name: string;
  /** How many pipes its command expects, the three standard ones included. */
  pipes: number;
  /** The command that starts the request confined. `makeScratch` gives an empty folder that lasts as long as it. */
  command(request: SandboxRequest, makeScratch: () => string): string[];
  /** How to mend a probe that failed with this message. */
  remedy(complaint: string): string;
}

export interface Sandbox {
  /** Rejects with `no_sandbox` and the remedy rather than run unconfined. No descendant outlives the process. */
  spawn(request: SandboxRequest): Promise<ChildProcess>;
  check(): Promise<Check>;
}
