import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { createPython, type PythonDeps } from '#host/python/index';
import { createSandbox } from '#host/sandbox/index';
import { createPythonFormat } from '#shared/formats/python/index';
import { CLEAN_ENV, ROOT } from './environment';

export function pythonPort(deps: Partial<PythonDeps> & { home: string }) {
  const env = { ...CLEAN_ENV, ...deps.env };
  return createPython({ resources: join(ROOT, 'resources'), sandbox: createSandbox({ env }), ...deps, env });
}

/** The Python format over the real interpreter and sandbox, for a whole test file. */
export function pythonFormat(deps: Partial<PythonDeps> = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'repertoire home-')));
  afterAll(() => rmSync(home, { recursive: true, force: true }));
  return createPythonFormat(pythonPort({ home, ...deps }));
}

/** A valid package whose entry point returns `work(task)`, as defined by the given source of steps/work.py. */
export function packageFiles(name: string, work = 'def work(task):\n    return task\n') {
  return {
    'pyproject.toml': `[project]
name = "${name}"
description = "A demo."
keywords = []

[project.entry-points."openprogram.workflows"]
${name} = "workflows.${name}:${name}"
`,
    'README.md': '# Demo\n',
    '__init__.py': `from .workflow import ${name}\n`,
    'workflow.py': `from .steps.work import work\n\ndef ${name}(task):\n    return work(task)\n`,
    'steps/work.py': work,
    'tests/test_workflow.py': `from workflows.${name} import ${name}\n\ndef test_runs():\n    assert ${name}("a")\n`,
  };
}
