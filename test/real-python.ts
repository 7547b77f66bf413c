import { execFileSync } from 'node:child_process';

/** The interpreter itself, with no shim or link before it. */
export const realPython = () =>
  execFileSync('python3', ['-c', 'import os, sys; print(os.path.realpath(sys.executable), end="")'], {
    encoding: 'utf8',
  });
