import type { ChildProcess, StdioOptions } from 'node:child_process';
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
  memoryBytes?: number;
  stdio?: StdioOptions;
  /** Aborting ends the process and all its descendants. */
  signal?: AbortSignal;
  /** The user's explicit consent to run without a sandbox where the system has none. */
  unconfined?: boolean;
}

export interface Sandbox {
  /** Rejects with `no_sandbox` and the remedy rather than run unconfined. No descendant outlives the process. */
  spawn(request: SandboxRequest): Promise<ChildProcess>;
  check(): Promise<Check>;
}
