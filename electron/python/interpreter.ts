import { once } from 'node:events';
import { join, parse } from 'node:path';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import { Failure } from '#shared/failure';
import { searchPath } from '../base/executables';
import { typedPath } from '../base/paths';
import type { Foundation } from '../foundation';
import { createMemo } from './memo';

export interface Interpreter {
  /** The real program, with no shim, link or virtual environment before it. */
  executable: string;
  /** The same interpreter as the user starts it, and so with their packages. */
  launcher: string;
  /** The folders that a sandbox must show for it to start. */
  readable: string[];
  /** The folders of packages in its virtual environment, if it has one. */
  packages: string[];
  /** The folder of time zone data. Windows has none that Python can read, and nor have some containers. */
  timeZones: string | null;
  version: string;
}

export const PYTHON_REMEDY =
  'Install Python 3.11 or later from python.org or your package manager, or set REPERTOIRE_PYTHON to one.';

/** On Windows, `python3` and `python` may be stubs that fail and point to the Store, and python.org adds only `py`. */
const COMMANDS = [
  ['python3'],
  ['python'],
  ['py', '-3'],
  ['python3.14'],
  ['python3.13'],
  ['python3.12'],
  ['python3.11'],
];
const PROBE_TIMEOUT_MS = 30_000;
/** It runs with `site`, which is what finds a virtual environment. */
const PROBE = `import json, os, site, sys, zoneinfo
assert sys.version_info >= (3, 11)
real = os.path.realpath
executable = real(sys._base_executable)
folders = site.getsitepackages() if sys.prefix != sys.base_prefix else []
print("\\n" + json.dumps({
    "executable": executable,
    "launcher": sys.executable,
    "readable": list(dict.fromkeys([real(sys.base_prefix), os.path.dirname(executable)])),
    "packages": list(dict.fromkeys(real(each) for each in folders if each.endswith("-packages") and os.path.isdir(each))),
    "timeZones": next((real(each) for each in zoneinfo.TZPATH if os.path.isfile(f"{each}/Europe/Paris")), None),
    "version": sys.version.split()[0],
}))`;

export interface InterpreterFinder {
  get(): Promise<Interpreter>;
  /** Searches again, whatever is remembered. */
  refresh(): Promise<Interpreter>;
}

/** A version manager's shim costs more than a validation does, so the answer is remembered across processes. */
export function createInterpreterFinder({ home, env }: Pick<Foundation, 'home' | 'env'>): InterpreterFinder {
  const memo = createMemo<Interpreter>(
    join(home, 'python.json'),
    [PROBE, chosen(env), searchPath(env)],
    ({ executable, launcher }) => [executable, launcher],
  );
  let found: Promise<Interpreter> | undefined;

  function keep(attempt: Promise<Interpreter>): Promise<Interpreter> {
    found = attempt;
    // Forgetting a failure means that installing Python needs no restart.
    attempt.catch(() => {
      found = undefined;
    });
    return attempt;
  }

  const searchAnew = (): Promise<Interpreter> => search(env).then(memo.keep);
  const recallOrSearch = async (): Promise<Interpreter> => memo.recall() ?? searchAnew();
  return { get: () => found ?? keep(recallOrSearch()), refresh: () => keep(searchAnew()) };
}

/** A path is made absolute, but its links are kept: a virtual environment's program is one. */
function chosen({ REPERTOIRE_PYTHON: typed }: NodeJS.ProcessEnv): string | undefined {
  return typed && /[\\/]/.test(typed) ? typedPath(typed) : typed;
}

/** On Windows a version manager's shim is a batch file, whose arguments cannot hold a line break. So the code is input. */
async function probe([file = '', ...args]: string[], env: NodeJS.ProcessEnv): Promise<Interpreter> {
  const child = spawn(file, [...args, '-I', '-B', '-'], {
    env,
    // Version managers go by the current folder, which must not decide for every program.
    cwd: parse(process.cwd()).root,
    stdio: ['pipe', 'pipe', 'ignore'],
    signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
    windowsHide: true,
  });
  child.stdin?.on('error', () => {}).end(PROBE);
  const [output] = await Promise.all([child.stdout ? text(child.stdout) : '', once(child, 'close')]);
  // A package may print as it is loaded.
  return JSON.parse(output.trim().split('\n').at(-1) ?? '');
}

async function search(env: NodeJS.ProcessEnv): Promise<Interpreter> {
  const named = chosen(env);
  for (const command of named ? [[named]] : COMMANDS) {
    try {
      return await probe(command, env);
    } catch {
      // Missing or too old: try the next.
    }
  }
  const where = named ? `at ${named}` : `on the PATH (${searchPath(env)})`;
  throw new Failure('no_python', `There is no Python 3.11 or later ${where}. ${PYTHON_REMEDY}`);
}
