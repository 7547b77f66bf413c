import { execFile } from 'node:child_process';
import { dirname, join, parse } from 'node:path';
import { promisify } from 'node:util';
import { Failure } from '#shared/failure';
import type { Foundation } from '../foundation';
import { createMemo } from './memo';

export interface Interpreter {
  /** The real program, with no shim, link or virtual environment before it. */
  executable: string;
  /** The same interpreter as the user starts it, and so with their packages. */
  launcher: string;
  /** The folders that a sandbox must show for it to start. */
  readable: string[];
  version: string;
}

export const PYTHON_REMEDY =
  'Install Python 3.11 or later from python.org or your package manager, or set REPERTOIRE_PYTHON to one.';

const COMMANDS = ['python3', 'python', 'python3.14', 'python3.13', 'python3.12', 'python3.11'];
const PROBE_TIMEOUT_MS = 30_000;
const PROBE = `import json, os, sys
assert sys.version_info >= (3, 11)
print(json.dumps([os.path.realpath(sys._base_executable), sys.executable, os.path.realpath(sys.base_prefix), sys.version.split()[0]]))`;

export const execute = promisify(execFile);

export interface InterpreterFinder {
  get(): Promise<Interpreter>;
  /** Searches again, whatever is remembered. */
  refresh(): Promise<Interpreter>;
}

/** A version manager's shim costs more than a validation does, so the answer is remembered across processes. */
export function createInterpreterFinder({ home, env }: Pick<Foundation, 'home' | 'env'>): InterpreterFinder {
  const memo = createMemo<Interpreter>(
    join(home, 'python.json'),
    [env.REPERTOIRE_PYTHON, env.PATH],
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

async function search(env: NodeJS.ProcessEnv): Promise<Interpreter> {
  // Version managers go by the current folder, which must not decide for every program.
  const cwd = parse(process.cwd()).root;
  for (const command of env.REPERTOIRE_PYTHON ? [env.REPERTOIRE_PYTHON] : COMMANDS) {
    try {
      const { stdout } = await execute(command, ['-I', '-S', '-c', PROBE], { env, cwd, timeout: PROBE_TIMEOUT_MS });
      const [executable, launcher, prefix, version] = JSON.parse(stdout);
      return { executable, launcher, version, readable: [...new Set([prefix, dirname(executable)])] };
    } catch {
      // Missing or too old: try the next.
    }
  }
  const where = env.REPERTOIRE_PYTHON ? `at ${env.REPERTOIRE_PYTHON}` : `on the PATH (${env.PATH})`;
  throw new Failure('no_python', `There is no Python 3.11 or later ${where}. ${PYTHON_REMEDY}`);
}
