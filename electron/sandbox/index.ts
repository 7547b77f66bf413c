import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Check } from '#shared/contract/system';
import { Failure, messageOf } from '#shared/failure';
import { endTree } from '../base/end-tree';
import { ownTurn } from '../base/event-loop';
import type { Foundation } from '../foundation';
import { bubblewrap } from './bubblewrap';
import { capsFor, queueWidth } from './caps';
import { groupMeter } from './group-meter';
import { createQueue } from './queue';
import type { Caps, Confinement, Meter, Sandbox, Sandboxed, SandboxRequest } from './sandbox';
import { seatbelt } from './seatbelt';
import { createSlots } from './slots';
import { watch } from './watch';

const CONFINEMENTS: Partial<Record<NodeJS.Platform, Confinement>> = { linux: bubblewrap, darwin: seatbelt };
const PROBE: SandboxRequest = { argv: ['/bin/sh', '-c', ':'], cwd: '/', readable: [], writable: [], env: {} };

/** Sandboxes with the same data folder share one queue, in whichever process they are. */
export function createSandbox({ env, home = '' }: Pick<Foundation, 'env'> & { home?: string }): Sandbox {
  const confinement = CONFINEMENTS[process.platform];
  let proven: Check | undefined;
  let queue: Sandbox['queue'] | undefined;

  async function check(): Promise<Check> {
    // Only success is remembered, so that installing the sandbox needs no restart.
    const result = proven ?? (await probe(confinement, env));
    if (result.ok) proven = result;
    return result;
  }

  return {
    check,
    async spawn(request) {
      const { ok, detail, remedy } = await check();
      const caps = capsFor(request.caps ?? {}, env);
      if (ok && confinement) {
        const child = await startConfined(confinement, request, env);
        return capped(child, confinement.meter(child, request), caps, request);
      }
      if (!request.unconfined) throw new Failure('no_sandbox', `The sandbox is not available. ${detail} ${remedy}`);
      const child = await start(request.argv, request, { SystemRoot: env.SystemRoot, ...request.env });
      return capped(child, groupMeter(Number(child.pid)), caps, request);
    },
    async queue(signal) {
      queue ??= createQueue({ width: queueWidth(env), takeSlot: createSlots(home) });
      return queue(signal);
    },
  };
}

function capped(child: Sandboxed, meter: Meter, caps: Caps, { onLook }: SandboxRequest): Sandboxed {
  const hasEnded = (): boolean => child.exitCode !== null || child.signalCode !== null;
  void watch(meter, caps, { hasEnded, onLook }).then((overrun) => {
    if (!overrun || hasEnded()) return;
    child.overrun = overrun;
    endTree(child);
  });
  return child;
}

async function probe(confinement: Confinement | undefined, env: NodeJS.ProcessEnv): Promise<Check> {
  const check = { id: 'sandbox', label: 'Sandbox' };
  if (!confinement) {
    const remedy = 'To test and publish, run Repertoire on Linux (WSL 2 will do) or macOS.';
    return { ...check, ok: false, detail: 'This system has none, so each run needs your consent.', remedy };
  }
  try {
    const child = await startConfined(confinement, PROBE, env);
    const [complaint, [status]] = await Promise.all([child.stderr ? text(child.stderr) : '', once(child, 'close')]);
    if (status !== 0) throw new Error(complaint.trim());
    return { ...check, ok: true, detail: `${confinement.name} works` };
  } catch (error) {
    const detail = `${confinement.name} did not start (${messageOf(error)}).`;
    return { ...check, ok: false, detail, remedy: confinement.remedy(messageOf(error)) };
  }
}

async function startConfined(
  confinement: Confinement,
  request: SandboxRequest,
  env: NodeJS.ProcessEnv,
): Promise<ChildProcess> {
  let scratch: string | undefined;
  const command = confinement.command(request, () => {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), 'repertoire-')));
    return scratch;
  });
  const child = await start(command, request, { PATH: env.PATH }, confinement.pipes);
  // A leftover in the system's temporary folder is no reason to fail the run.
  return child.once('close', () => scratch && rm(scratch, { recursive: true, force: true }).catch(() => {}));
}

async function start(
  [file = '', ...args]: string[],
  request: SandboxRequest,
  env: NodeJS.ProcessEnv,
  pipes = 3,
): Promise<ChildProcess> {
  const { cwd, signal } = request;
  const stdio = Array<'pipe'>(pipes).fill('pipe');
  // Forking a large process takes milliseconds.
  await ownTurn();
  signal?.throwIfAborted();
  // Its own process group can be ended as a whole, and Ctrl+C reaches it only as a journaled cancel.
  const child = spawn(file, args, { cwd, env, stdio, detached: process.platform !== 'win32', windowsHide: true });
  await once(child, 'spawn');
  const end = (): void => endTree(child);
  signal?.addEventListener('abort', end);
  if (signal?.aborted) end();
  return child.once('exit', () => {
    signal?.removeEventListener('abort', end);
    if (process.platform !== 'win32') end();
  });
}
