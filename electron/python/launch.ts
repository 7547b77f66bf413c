import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { Failure } from '#shared/failure';
import type { Bundle } from '#shared/formats/python/port';
import { isWithin } from '../base/paths';
import type { Sandbox, Sandboxed } from '../sandbox/sandbox';
import type { InterpreterFinder } from './interpreter';
import type { TimeZoneFinder } from './time-zones';

export const MEMORY_BYTES = 1024 * 1024 * 1024;
const KEPT_OUTPUT = 16 * 1024;
const CUT = '[Earlier output left out.]\n';

/** `-I` would be shorter, but it ignores the hash seed, which replay depends on. The environment is ours anyway. */
const FLAGS = ['-S', '-B', '-u', '-X', 'utf8'];
const ENVIRONMENT = { PYTHONHASHSEED: '0', TZ: 'UTC', LANG: 'C.UTF-8', PATH: '/usr/bin:/bin' };

export interface LaunchOptions {
  /** Its name in resources/python. */
  script: string;
  /** Folders of packages that it may import. */
  packages?: string[];
  signal: AbortSignal;
  unconfined?: boolean;
}

export interface Launched {
  child: ChildProcessWithoutNullStreams & Sandboxed;
  /** The exit status, or null after a signal. By then its output has been read and its files are gone. */
  ended: Promise<number | null>;
  /** Takes the temporary folder out of paths, leaving them as the author knows them. */
  tidy(text: string): string;
}

export type Launch = (bundle: Bundle, options: LaunchOptions) => Promise<Launched>;

export interface LauncherDeps {
  interpreter: InterpreterFinder;
  timeZonesFor: TimeZoneFinder;
  sandbox: Sandbox;
  /** The folder that holds the scripts and `openprogram`. */
  library: string;
  home: string;
}

/** Starts a script in the sandbox, where it sees a read-only copy of the bundle and nothing of the user's. */
export function createLauncher({ interpreter, timeZonesFor, sandbox, library, home }: LauncherDeps): Launch {
  return async (bundle, { script, packages: asked = [], signal, unconfined }) => {
    const python = await interpreter.get();
    const { executable, readable } = python;
    const timeZones = await timeZonesFor(sourcesOf(bundle), signal);
    const packages = [...new Set([...asked, ...python.packages])];
    const scripts = await realpath(library);
    const root = await realpath(await mkdtemp(join(tmpdir(), 'repertoire-python-')));
    // A leftover in the system's temporary folder is no reason to fail.
    const discard = (): Promise<void> => rm(root, { recursive: true, force: true }).catch(() => {});
    try {
      await materialize(bundle, root);
      const settings = JSON.stringify({ root, name: bundle.name, children: bundle.children, packages });
      const child = (await sandbox.spawn({
        argv: [executable, ...FLAGS, join(scripts, script), settings],
        cwd: join(root, 'workflows', bundle.name),
        readable: [...readable, scripts, root, ...packages, ...(timeZones ? [timeZones] : [])],
        writable: [],
        hidden: [home],
        env: { ...ENVIRONMENT, PYTHONTZPATH: timeZones ?? '' },
        memoryBytes: MEMORY_BYTES,
        noSurvivors: true,
        signal,
        unconfined,
      })) as ChildProcessWithoutNullStreams;
      const closed = new Promise<number | null>((resolve) => child.once('close', resolve));
      const tidy = (text: string): string => text.replaceAll(join(root, 'workflows') + sep, '');
      return { child, ended: closed.finally(discard), tidy };
    } catch (error) {
      await discard();
      throw error;
    }
  };
}

const sourcesOf = ({ files }: Bundle): string[] =>
  [...files].flatMap(([path, bytes]) => (path.endsWith('.py') ? [Buffer.from(bytes).toString()] : []));

async function materialize({ files }: Bundle, root: string): Promise<void> {
  for (const [path, bytes] of [...files, ['workflows/__init__.py', ''] as const]) {
    const target = join(root, path);
    if (!isWithin(root, target)) throw new Failure('invalid_path', `The path ${path} leaves its package.`);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, bytes);
  }
}

/** Output is unbounded, and its end says the most. */
export function appendOutput(kept: string, text: string): string {
  const all = kept + text;
  return all.length > KEPT_OUTPUT ? CUT + all.slice(CUT.length - KEPT_OUTPUT) : all;
}
