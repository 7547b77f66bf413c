import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Failure, messageOf } from '#shared/failure';
import type { TestOptions } from '#shared/formats/format';
import type { Foundation } from '../foundation';
import type { Interpreter } from './interpreter';
import { createMemo } from './memo';

const execute = promisify(execFile);

/** A package that Repertoire itself has a use for. */
export interface Package {
  name: string;
  requirement: string;
  /** Prints the folders of the package and of what it imports, or fails where it is missing or too old. */
  probe: string;
}

export const PYTEST: Package = {
  name: 'pytest',
  requirement: 'pytest>=8.2,<10',
  probe: `import json, os, sys, pytest
assert pytest.version_tuple >= (8, 2)
modules = [sys.modules[name] for name in ("pytest", "pluggy", "iniconfig", "packaging", "pygments") if name in sys.modules]
print(json.dumps(list(dict.fromkeys(os.path.realpath(os.path.dirname(m.__path__[0])) for m in modules))))`,
};

/** Where `zoneinfo` looks when the system has no data. */
export const TZDATA: Package = {
  name: 'tzdata',
  requirement: 'tzdata',
  probe: `import json, os, tzdata
print(json.dumps([os.path.realpath(os.path.dirname(tzdata.__path__[0]))]))`,
};

export interface PackageSupply {
  /** The folders to import it from: the user's own, or those that were set up earlier. */
  find(interpreter: Interpreter): Promise<string[] | undefined>;
  ensure(interpreter: Interpreter, options: Partial<TestOptions>): Promise<string[]>;
}

export function createPackageSupply(
  { name, requirement, probe }: Package,
  { home, env }: Pick<Foundation, 'home' | 'env'>,
): PackageSupply {
  const ownFolder = ({ version }: Interpreter): string => join(home, 'python', `${name}-${version}`);

  async function find(interpreter: Interpreter): Promise<string[] | undefined> {
    if (existsSync(ownFolder(interpreter))) return [ownFolder(interpreter)];
    // Installing or removing any package changes its folder's time.
    const memo = createMemo<string[]>(join(home, `${name}.json`), interpreter, (folders) => folders);
    return (
      memo.recall() ??
      execute(interpreter.launcher, ['-E', '-P', '-c', probe], { env })
        .then(({ stdout }) => memo.keep(JSON.parse(stdout)))
        .catch(() => undefined)
    );
  }

  /** Built aside and renamed into place, so that a half-made or a racing installation is never used. */
  async function install(
    interpreter: Interpreter,
    { onOutput = () => {}, signal }: Partial<TestOptions>,
  ): Promise<string[]> {
    const run = (file: string, ...args: string[]): Promise<unknown> => {
      const running = execute(file, ['-I', '-m', ...args], { env, cwd: home, signal });
      running.child.stdout?.on('data', onOutput);
      return running;
    };
    onOutput(`Python ${interpreter.version} has no ${name}. Installing it in the data folder, which happens once.\n`);
    await mkdir(join(home, 'python'), { recursive: true });
    const staging = await mkdtemp(join(home, 'python', 'staging-'));
    try {
      await run(interpreter.executable, 'venv', staging);
      const python = join(staging, process.platform === 'win32' ? 'Scripts' : 'bin', 'python');
      const packages = join(staging, 'packages');
      await run(python, 'pip', 'install', '--no-input', '--only-binary', ':all:', '--target', packages, requirement);
      await rename(packages, ownFolder(interpreter));
    } catch (error) {
      signal?.throwIfAborted();
      if (!existsSync(ownFolder(interpreter))) throw notInstalled(name, interpreter, error);
    } finally {
      await rm(staging, { recursive: true, force: true });
    }
    return [ownFolder(interpreter)];
  }

  return { find, ensure: async (interpreter, options) => (await find(interpreter)) ?? install(interpreter, options) };
}

function notInstalled(name: string, { launcher }: Interpreter, cause: unknown): Failure {
  const message = `${name} could not be installed. Check the network (pip reads HTTPS_PROXY and PIP_CERT) and, on Debian or Ubuntu, that python3-venv is installed; or run: ${launcher} -m pip install ${name}`;
  return new Failure(`no_${name}`, message, { trace: messageOf(cause) });
}
