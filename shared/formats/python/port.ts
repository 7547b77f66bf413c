import type { Json } from '../../json';
import type { TestOptions, TestReport } from '../format';
import type { Outline } from './outline';

/** A program and its dependencies, laid out for the interpreter. */
export interface Bundle {
  name: string;
  /** By POSIX path: each Python package lies under `workflows/<name>/`. */
  files: ReadonlyMap<string, Uint8Array>;
  /** The dependencies of other formats, which Python sees as functions that start a child run. */
  children: string[];
}

/** A sandboxed interpreter that exchanges JSON messages with the driver. */
export interface PythonProcess {
  send(message: Json): void;
  /** Once the process has ended or broken the protocol, always rejects with the `Failure` that says so. */
  receive(): Promise<Json>;
  /** Raises `CancelledError` in the program, and ends the process if it does not stop by itself. */
  cancel(): void;
  /** Ends the process, and resolves with the last of what it printed. */
  close(): Promise<string>;
}

/** What the format needs from the machine. Each method rejects with `no_python` where there is no interpreter. */
export interface PythonPort {
  /** Parses sources, given by path, without running them. */
  outline(sources: Record<string, string>): Promise<Outline[]>;
  start(bundle: Bundle, options: { signal: AbortSignal; unconfined: boolean }): Promise<PythonProcess>;
  test(bundle: Bundle, options: TestOptions): Promise<TestReport>;
}
