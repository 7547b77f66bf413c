import { join } from 'node:path';
import type { Check } from '#shared/contract/system';
import { messageOf } from '#shared/failure';
import type { PythonPort } from '#shared/formats/python/port';
import type { Foundation } from '../foundation';
import type { Sandbox } from '../sandbox/sandbox';
import { createInterpreterFinder, PYTHON_REMEDY } from './interpreter';
import { createLauncher } from './launch';
import { createOutliner } from './outliner';
import { createStarter } from './process';
import { runPytest, TEST_DEADLINE_MS } from './pytest';
import { createPytestEnvironment } from './pytest-environment';

export interface Python extends PythonPort {
  /** The interpreter, and the folders that a sandbox must show for it to start. */
  interpreter(): Promise<{ executable: string; readable: string[] }>;
  /** Python 3.11+ and pytest. */
  checks(): Promise<Check[]>;
}

export interface PythonDeps extends Pick<Foundation, 'home' | 'resources' | 'env'> {
  sandbox: Sandbox;
  testDeadlineMs?: number;
}

export function createPython({ home, resources, env, sandbox, testDeadlineMs = TEST_DEADLINE_MS }: PythonDeps): Python {
  const library = join(resources, 'python');
  const interpreter = createInterpreterFinder({ home, env });
  const pytest = createPytestEnvironment({ home, env });
  const launch = createLauncher({ interpreter, sandbox, library, home });

  async function checks(): Promise<Check[]> {
    const python = { id: 'python', label: 'Python' };
    const tests = { id: 'pytest', label: 'pytest' };
    try {
      const found = await interpreter.refresh();
      const [folder] = (await pytest.find(found)) ?? [];
      const detail = folder ? `in ${folder}` : 'not installed; the first test will install it in the data folder';
      return [
        { ...python, ok: true, detail: `${found.version} at ${found.executable}; openprogram is in ${library}` },
        { ...tests, ok: true, detail },
      ];
    } catch (error) {
      return [
        { ...python, ok: false, detail: messageOf(error).replace(` ${PYTHON_REMEDY}`, ''), remedy: PYTHON_REMEDY },
        { ...tests, ok: false, detail: 'It needs Python.', remedy: 'Install Python first.' },
      ];
    }
  }

  return {
    interpreter: interpreter.get,
    checks,
    outline: createOutliner(interpreter, join(library, 'outline.py')),
    start: createStarter(launch),
    async test(bundle, options) {
      const packages = await pytest.ensure(await interpreter.get(), options);
      return runPytest(launch, bundle, { ...options, packages, deadlineMs: testDeadlineMs });
    },
  };
}
