import { isRecordingOf } from '../../recordings/names';
import { type Diagnostics, error, startOf } from './diagnostics';

export const FORMAT_ID = 'python';
export const MANIFEST = 'pyproject.toml';
export const README = 'README.md';
export const INIT = '__init__.py';
export const WORKFLOW = 'workflow.py';
export const LEGACY_ENTRY = 'entry.py';
const MAIN_TEST = 'tests/test_workflow.py';

const IGNORED_NAMES = new Set([
  ...['.git', '.gitignore', '.DS_Store', 'Thumbs.db', 'desktop.ini'],
  ...['.idea', '.vscode', '.vs', '.zed', '.fleet'],
  ...['__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache', '.cache', '.coverage'],
  ...['.venv', 'venv', '.tox', '.nox'],
]);
// macOS leaves a `._NAME` beside each file that it copies to a foreign disk or into an archive.
const IGNORED_PATTERN = /^\.(env|_)|\.(pyc|swp|egg-info)$/;

export function ignores(path: string): boolean {
  return path.split('/').some((name) => IGNORED_NAMES.has(name) || IGNORED_PATTERN.test(name));
}

export const isPython = (path: string): boolean => path.endsWith('.py');

export const isTest = (path: string): boolean => path.startsWith('tests/');

/** Whether pytest collects it. */
export const isTestModule = (path: string): boolean => isTest(path) && /\/(test_[^/]*|[^/]*_test)\.py$/.test(path);

const isInHelperFolder = (path: string): boolean => /^(steps|goals|helpers)\//.test(path);

export const isStray = (path: string): boolean =>
  isPython(path) && path !== INIT && path !== WORKFLOW && !isInHelperFolder(path) && !isTest(path);

const REQUIRED_FILES = {
  [README]: 'Add one that says what the program does and how to use it.',
  [INIT]: 'Add one that imports the entry point from .workflow.',
  [WORKFLOW]: 'Add one that defines the entry point.',
  [MAIN_TEST]: 'Add one with tests of what the program does.',
};

export function* checkLayout(paths: string[], mayLackTests: boolean): Diagnostics {
  const needsTest = !mayLackTests && !paths.some((path) => isRecordingOf({ kind: 'folder' }, '', path));
  for (const [path, remedy] of Object.entries(REQUIRED_FILES)) {
    if (path === MAIN_TEST && !needsTest) continue;
    if (!paths.includes(path)) yield error(startOf(path), 'missing_file', `${path} is missing. ${remedy}`);
  }
  if (!paths.some((path) => isPython(path) && isInHelperFolder(path) && !path.endsWith(`/${INIT}`))) {
    const message = `The package has no helper module. Add one, other than ${INIT}, under steps/, goals/ or helpers/.`;
    yield error(startOf('steps'), 'missing_helper', message);
  }
  for (const path of paths.filter(isStray)) {
    const message = `Python source does not belong at ${path}. Move it under steps/, goals/, helpers/ or tests/.`;
    yield error(startOf(path), 'stray_source', message);
  }
}
