import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Check } from '#shared/contract/system';
import { Failure, messageOf } from '#shared/failure';
import { endTree } from '../base/end-tree';
import { searchPath } from '../base/executables';
import type { Foundation } from '../foundation';
import { bubblewrap } from './bubblewrap';
import { capsFor, queueWidth } from './caps';
import { groupMeter } from './group-meter';
import { createQueue } from './queue';
import type { Caps, Confinement, Meter, Sandbox, Sandboxed, SandboxRequest } from './sandbox';
import { seatbelt } from './seatbelt';
import { createSlots } from './slots';
import { start } from './start';
import { watch } from './watch';

const CONFINEMENTS: Partial<Record<NodeJS.Platform, Confinement>> = { linux: bubblewrap, darwin: seatbelt };
const PROBE: SandboxRequest = { argv: ['/bin/sh', '-c', ':'], cwd: '/', readable: [], writable: [], env: {} };

/** A confinement is given only if it works. */
type Verdict = { check: Check; confinement?: Confinement };

/** Sandboxes with the same data folder share one queue, in whichever process they are. */
export function createSandbox({ env, home = '' }: Pick<Foundation, 'env'> & { home?: string }): Sandbox {
  let proven: Verdict | undefined;
  let queue: Sandbox['queue'] | undefined;

  async function verdict(): Promise<Verdict> {
    // Only success is remembered, so that installing the sandbox needs no restart.
    const result = proven ?? (await probe(CONFINEMENTS[process.platform], env));
    if (result.confinement) proven = result;
    return result;
  }

  return {
    check: async () => (await verdict()).check,
    async spawn(request) {
      const { check, confinement } = await verdict();
      const caps = capsFor(request.caps ?? {}, env);
      if (confinement) {
        const child = await startConfined(confinement, request, env);
        return capped(child, confinement.meter(child, request), caps, request);
      }
      if (!request.unconfined)
        throw new Failure('no_sandbox', `The sandbox is not available. ${check.detail} ${check.remedy}`);
      const child = await start(request, request, { SystemRoot: env.SystemRoot, ...request.env });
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

async function probe(confinement: Confinement | undefined, env: NodeJS.ProcessEnv): Promise<Verdict> {
  const named = { id: 'sandbox', label: 'Sandbox' };
  if (!confinement) {
    const remedy = 'To test and publish Python programs, run Repertoire on Linux (WSL 2 will do) or macOS.';
    return {
      check: {
        ...named,
        ok: false,
        detail: 'This system has none, so a run of Python or of commands needs your consent.',
        remedy,
      },
    };
  }
  try {
    const child = await startConfined(confinement, PROBE, env);
    const [complaint, [status]] = await Promise.all([child.stderr ? text(child.stderr) : '', once(child, 'close')]);
    if (status !== 0) throw new Error(complaint.trim());
    return { confinement, check: { ...named, ok: true, detail: `${confinement.name} works` } };
  } catch (error) {
    const complaint = messageOf(error);
    const next = confinement.fallback?.(complaint);
    if (next) return probe(next, env);
    const detail = `${confinement.name} did not start (${complaint}).`;
    return { check: { ...named, ok: false, detail, remedy: confinement.remedy(complaint) } };
  }
}

async function startConfined(
  confinement: Confinement,
  request: SandboxRequest,
  env: NodeJS.ProcessEnv,
): Promise<ChildProcess> {
  let scratch: string | undefined;
  // A leftover in the system's temporary folder is no reason to fail the run.
  const discard = async (): Promise<unknown> =>
    scratch && rm(scratch, { recursive: true, force: true }).catch(() => {});
  try {
    const launch = confinement.launch(request, () => {
      scratch = realpathSync(mkdtempSync(join(tmpdir(), 'repertoire-')));
      return scratch;
    });
    return (await start(launch, request, { PATH: searchPath(env) })).once('close', discard);
  } catch (error) {
    await discard();
    throw error;
  }
}
