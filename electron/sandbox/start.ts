import { type ChildProcess, execFile, type IOType } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { promisify } from 'node:util';
import spawn from 'cross-spawn';
import { Failure, messageOf } from '#shared/failure';
import { endTree } from '../base/end-tree';
import { ownTurn } from '../base/event-loop';
import { findExecutable } from '../base/executables';
import { inheritableDescriptors } from './descriptors';
import type { Launch, SandboxRequest } from './sandbox';
import { tooLargeToStart } from './sizes';

type Pipe = { reader: number; writer: number };
type Stdio = (IOType | number)[];

let nothing: number | undefined;

/** Node cannot close a descriptor for a child, but can put another in its place. */
function withoutInherited(given: Stdio): Stdio {
  const stdio = [...given];
  for (const descriptor of inheritableDescriptors()) {
    nothing ??= openSync(devNull, 'r');
    stdio[descriptor] ??= nothing;
  }
  return Array.from(stdio, (each) => each ?? 'ignore');
}

/** Left to search the PATH, the system would take a relative entry to mean the folder that commands write in. */
function locate(name: string, env: NodeJS.ProcessEnv): string {
  const found = findExecutable(name, env);
  if (!found) throw new Error(`${name} was not found`);
  return found;
}

/** Node gives a child sockets, which Linux refuses to open again as /dev/stdout. It cannot make a pipe itself. */
async function openPipes(folder: string, env: NodeJS.ProcessEnv): Promise<Pipe[]> {
  const files = ['stdout', 'stderr'].map((name) => join(folder, name));
  await ownTurn();
  await promisify(execFile)(locate('mkfifo', { PATH: `/usr/bin:/bin:${env.PATH}` }), files, { env });
  return files.map((file) => ({
    reader: openSync(file, constants.O_RDONLY | constants.O_NONBLOCK),
    writer: openSync(file, constants.O_WRONLY),
  }));
}

/** Nothing has run, so the outcome is known. */
function notStarted(error: unknown): Failure {
  const { code = '' } = error as NodeJS.ErrnoException;
  if (['E2BIG', 'ENAMETOOLONG'].includes(code)) {
    return tooLargeToStart('The arguments and variables are more than this system gives to a program.');
  }
  return new Failure('not_started', messageOf(error));
}

/** Starts a process that leads a group of its own, which ends with it or when the request is aborted. */
export async function start(launch: Launch, request: SandboxRequest, env: NodeJS.ProcessEnv): Promise<ChildProcess> {
  const { argv, stdin, extraPipes = [], pipeFolder } = launch;
  const [file = '', ...args] = argv;
  const { cwd, signal } = request;
  let pipes: Pipe[] = [];
  let child: ChildProcess;
  try {
    if (pipeFolder) pipes = await openPipes(pipeFolder, env);
    const [stdout, stderr] = pipes.map(({ writer }) => writer);
    const stdio: Stdio = ['pipe', stdout ?? 'pipe', stderr ?? 'pipe', ...extraPipes.map(() => 'pipe' as const)];
    // Forking a large process takes milliseconds.
    await ownTurn();
    signal?.throwIfAborted();
    // Its own process group can be ended as a whole, and Ctrl+C reaches it only as a journaled cancel.
    child = spawn(locate(file, env), args, {
      cwd,
      env,
      stdio: withoutInherited(stdio),
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    await once(child, 'spawn');
  } catch (error) {
    for (const { reader } of pipes) closeSync(reader);
    signal?.throwIfAborted();
    throw notStarted(error);
  } finally {
    for (const { writer } of pipes) closeSync(writer);
  }
  const [stdout, stderr] = pipes.map(({ reader }) => new Socket({ fd: reader, writable: false }));
  if (stdout && stderr) Object.assign(child, { stdout, stderr });
  feed(child.stdin, stdin);
  for (const [index, data] of extraPipes.entries()) feed(child.stdio[3 + index] as Writable, data);

  const end = (): void => endTree(child);
  signal?.addEventListener('abort', end);
  if (signal?.aborted) end();
  return child.once('exit', () => {
    signal?.removeEventListener('abort', end);
    if (process.platform !== 'win32') end();
  });
}

function feed(pipe: Writable | null, data?: string | Buffer): void {
  // A program may exit without reading.
  if (data !== undefined) pipe?.on('error', () => {}).end(data);
}
