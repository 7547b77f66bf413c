import { checkOptions, inSeconds, wholeMs } from './arguments';
import { useTool } from './use-tool';

export interface CommandOptions {
  /** 30,000 by default (60,000 for `executeCode`), and 600,000 at most. */
  timeoutMs?: number;
  /** Lets it reach the network, and servers on this machine. The user is asked. */
  network?: boolean;
}

const COMMAND_OPTIONS = { timeoutMs: 'duration', network: 'boolean' } as const;

/**
 * Runs a Bash command in the working folder, in a sandbox, and gives what it printed, with any errors after a line
 * `[stderr]`. Any status but 0 throws `command_failed`, whose `data` has `exit_code`, `stdout` and `stderr`. To pass
 * text that you did not write, or to parse the output, use `exec`.
 *
 * @example
 * const output = await bash('npm test', { timeoutMs: 120_000 });
 */
export async function bash(command: string, options?: CommandOptions): Promise<string> {
  const { timeoutMs, network } = checkOptions('bash', options, COMMAND_OPTIONS);
  return useTool('bash', [{ command }, options], { command, timeout: wholeMs(timeoutMs), network });
}

export interface ExecOptions extends CommandOptions {
  /** Relative to the working folder. */
  cwd?: string;
  /** More environment variables. */
  env?: Record<string, string>;
  /** 1 MiB by default. Longer output is cut in the middle, and says so. */
  maxOutputBytes?: number;
}

type Output = { stdout: string; stderr: string };

/**
 * Runs a program in a sandbox. There is no shell, so no argument needs quoting. Any status but 0 throws
 * `command_failed`, whose `data` has `exit_code`, `stdout` and `stderr`.
 *
 * @example
 * const { stdout } = await exec(['wc', '-l', path]);
 */
export async function exec(argv: readonly string[], options?: ExecOptions): Promise<Output> {
  const kinds = { ...COMMAND_OPTIONS, cwd: 'text', env: 'object', maxOutputBytes: 'count' } as const;
  const { timeoutMs, maxOutputBytes, ...settings } = checkOptions('exec', options, kinds);
  const args = { argv, ...settings, timeout: wholeMs(timeoutMs), max_output_bytes: maxOutputBytes };
  return useTool('exec', [{ argv }, options], args, ({ stdout, stderr }: Output) => ({ stdout, stderr }));
}

/** Runs Python code in a sandbox, and gives what it printed. Throws `command_failed` if the code raises. */
export async function executeCode(
  code: string,
  options?: CommandOptions & {
    /** Relative to the working folder. */
    cwd?: string;
    /** Another interpreter, such as `.venv/bin/python`. */
    python?: string;
  },
): Promise<string> {
  const kinds = { ...COMMAND_OPTIONS, cwd: 'text', python: 'text' } as const;
  const { timeoutMs, ...settings } = checkOptions('executeCode', options, kinds);
  return useTool('executeCode', [{ code }, options], { code, ...settings, timeout: inSeconds(timeoutMs) });
}
