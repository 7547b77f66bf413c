import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import { finished } from 'node:stream/promises';
import { z } from 'zod';
import { Failure } from '#shared/failure';
import type { Json } from '#shared/json';
import { shellWord } from '#shared/shell-word';
import type { Overrun, Sandbox, SandboxRequest, Turn } from '../../sandbox/sandbox';
import { checkSizes } from '../../sandbox/sizes';
import {
  defineTool,
  milliseconds,
  type Plan,
  pathArgument,
  positive,
  seconds,
  systemText,
  type ToolContext,
} from '../builtin';
import { withinTime } from '../profile/enforce';
import { type Command, confine } from './confine';
import { findProgram } from './executables';
import { isNetworkGranted, networkHint } from './network';
import { capture } from './output';
import { explainOverrun } from './overrun';

const variables = z.record(z.string().regex(/^[A-Za-z_]\w*$/), systemText, {
  error: ({ code }) =>
    code === 'invalid_key' ? "A variable's name has letters, digits and _, and starts with no digit" : undefined,
});

const network = z
  .boolean()
  .optional()
  .describe('Set it to true if it needs the network, or a server on this machine. The user is asked.');

const DEFAULT_OUTPUT_BYTES = 2 ** 20;
const NOT_FOUND = 127;

/** Every system takes an argument of this size, even Windows once it is quoted. */
const MAX_INLINE_BYTES = 8 * 1024;
/** Reads a command as far as a NUL, so that one which was cut short is not run. It then has no input, like any other. */
const RUN_FROM_INPUT =
  'IFS= read -rd "" BASH_EXECUTION_STRING || exit; exec </dev/null; eval -- "$BASH_EXECUTION_STRING"';

type Exit = { exit_code: number; stdout: string; stderr: string };

interface Job extends Command {
  title: string;
  /** What the user is asked to allow. */
  shown: string;
  timeoutMs: number;
  maxBytes?: number;
  /** Completes the request once it is allowed. */
  equip?(request: SandboxRequest, signal: AbortSignal): Promise<SandboxRequest>;
  result(exit: Exit): Json;
}

const bothStreams = ({ stdout, stderr }: Omit<Exit, 'exit_code'>): string =>
  stderr ? `${stdout}${/[^\n]$/.test(stdout) ? '\n' : ''}[stderr]\n${stderr}` : stdout;

async function runToExit(
  sandbox: Sandbox,
  request: SandboxRequest,
  maxBytes: number,
): Promise<Exit & { overrun?: Overrun }> {
  const child = await sandbox.spawn(request);
  const [stdout, stderr] = [capture(maxBytes / 2), capture(maxBytes / 2)];
  child.stdout?.on('data', stdout.add);
  child.stderr?.on('data', stderr.add);
  const drained = Promise.allSettled([child.stdout, child.stderr].map((stream) => stream && finished(stream)));
  const [code, killer] = (await once(child, 'close')) as [number | null, NodeJS.Signals];
  await drained;
  const output = { stdout: stdout.text(), stderr: stderr.text() };
  if (code === null && request.signal?.aborted) {
    throw new Failure('unknown_outcome', 'The command was stopped while it ran.', { trace: bothStreams(output) });
  }
  return { exit_code: code ?? 128 + constants.signals[killer], ...output, overrun: child.overrun };
}

function copyHint(output: string, { scope: { trial, workdir } }: ToolContext): string | undefined {
  if (!trial || !output.includes(trial.original) || output.includes(workdir)) return undefined;
  return `In a trial, commands see only a copy of ${trial.original}. Give them paths that are relative to it.`;
}

function planJob(job: Job, context: ToolContext): Plan {
  const request = confine(job, context);
  checkSizes(request);
  const place = `in ${request.cwd}, ${request.network ? 'with' : 'without'} the network`;
  const maxBytes = Math.min(job.maxBytes ?? DEFAULT_OUTPUT_BYTES, context.maxBytes / 2);
  const mayWrite = request.writable.length > 0 || request.unconfined;
  let turn: Turn | undefined;
  return {
    // The preview shows the exact command, so one consent covers both.
    need: request.network && !isNetworkGranted(context) ? { ability: 'network' } : undefined,
    touches: mayWrite ? { kind: 'command', folder: context.workspace.root, hidden: request.hidden ?? [] } : undefined,
    async reserve(signal) {
      turn = await context.sandbox.queue(signal);
      return turn.end;
    },
    preview: async () => ({ title: `${job.title} ${place}`, kind: 'command', text: job.shown }),
    async run(outer) {
      const cwd = await stat(request.cwd);
      if (!cwd.isDirectory()) throw new Failure('invalid_arguments', `${request.cwd} is not a folder.`);
      const equipped = (await job.equip?.(request, outer)) ?? request;
      const { overrun, ...exit } = await withinTime({ timeoutMs: job.timeoutMs, repeatable: false }, outer, (signal) =>
        runToExit(context.sandbox, { ...equipped, signal, onLook: turn?.onLook }, maxBytes),
      );
      if (exit.exit_code === 0) return { value: job.result(exit) };
      const searched = exit.exit_code === NOT_FOUND ? ` The PATH searched: ${request.env.PATH}` : '';
      const cause = overrun
        ? explainOverrun(overrun, context.profile)
        : `The command exited with status ${exit.exit_code}.${searched}`;
      const output = bothStreams(exit);
      const hint = copyHint(output, context) ?? (request.network ? undefined : networkHint(output, context));
      throw new Failure('command_failed', `${cause}${hint ? ` ${hint}` : ''}\n${output}`.trimEnd(), {
        data: exit,
      });
    },
  };
}

export const bash = defineTool(
  'Run a Bash command in the working folder, in a sandbox. Gives its output, and fails unless the status is 0. What it starts in the background ends with it.',
  {
    command: systemText.min(1),
    timeout: milliseconds.default(30_000),
    description: z.string().optional().describe('What the command is for.'),
    network,
  },
  ({ command, timeout, network }, context) => {
    const program = findProgram('bash', context);
    const [script, stdin] =
      Buffer.byteLength(command) > MAX_INLINE_BYTES ? [RUN_FROM_INPUT, `${command}\0`] : [command];
    const job = { program, args: ['--norc', '-c', script], stdin, cwd: '.', network, timeoutMs: timeout };
    return planJob({ ...job, title: 'Run a command', shown: command, result: bothStreams }, context);
  },
);

const programNamed = (name: string, cwd: string, context: ToolContext): string =>
  findProgram(/[\\/]/.test(name) ? resolve(context.workspace.root, cwd, name) : name, context);

export const exec = defineTool(
  'Run a program in a sandbox, with no shell. Gives {exit_code, stdout, stderr}, and fails unless the status is 0.',
  {
    argv: z.array(systemText).min(1),
    cwd: pathArgument.default('.'),
    env: variables.default({}),
    timeout: milliseconds.default(30_000),
    max_output_bytes: positive.min(4).optional(),
    network,
  },
  ({ argv, cwd, env, timeout, max_output_bytes, network }, context) => {
    const [name = '', ...args] = argv;
    const program = programNamed(name, cwd, context);
    const assignments = Object.entries(env).map(([key, value]) => `${key}=${shellWord(value)}`);
    const shown = [...assignments, ...argv.map(shellWord)].join(' ');
    const job = { program, args, cwd, env, network, timeoutMs: timeout, maxBytes: max_output_bytes };
    return planJob({ ...job, title: 'Run a program', shown, result: (exit) => exit }, context);
  },
);

export const executeCode = defineTool(
  'Run Python code in a sandbox. Gives what it prints, and fails if it raises.',
  {
    code: z.string().min(1),
    timeout: seconds.default(60),
    cwd: pathArgument.default('.'),
    python: systemText.min(1).optional().describe('Another interpreter, such as .venv/bin/python.'),
    network,
  },
  async ({ code, timeout, cwd, python, network }, context) => {
    const { executable, launcher, readable, packages } = await context.python.interpreter();
    // A virtual environment is entered only through its own program.
    const usual = packages.length > 0 ? launcher : executable;
    const program = programNamed(python ?? usual, cwd, context);
    const equip: Job['equip'] = async (request, signal) => {
      const zones = await context.python.timeZonesFor([code], signal);
      if (!zones) return request;
      return { ...request, readable: [...request.readable, zones], env: { PYTHONTZPATH: zones, ...request.env } };
    };
    // Output is read as UTF-8, which is not Python's default on Windows.
    const args = ['-u', '-B', '-X', 'utf8', '-'];
    const job = { program, args, stdin: code, cwd, readable, network, equip, timeoutMs: timeout * 1000 };
    return planJob({ ...job, title: `Run code with ${python ?? 'Python'}`, shown: code, result: bothStreams }, context);
  },
);
