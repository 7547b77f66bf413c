import { delimiter, isAbsolute, join } from 'node:path';
import which from 'which';

/** Windows ignores the case of a variable's name and spells this one `Path`, but a copy of `process.env` does not. */
function variable(env: NodeJS.ProcessEnv, name: 'PATH' | 'PATHEXT'): string | undefined {
  if (process.platform !== 'win32') return env[name];
  return env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
}

export const searchPath = (env: NodeJS.ProcessEnv): string => variable(env, 'PATH') ?? '';

/** A relative entry is left out, since it would let the working folder supply the program. */
export function pathFolders(env: NodeJS.ProcessEnv): string[] {
  return searchPath(env)
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => isAbsolute(folder));
}

/**
 * The file that a name or an absolute path stands for, if it can be run. On Windows that may be a batch file, such as
 * `npm.cmd`, which Node refuses to start: use the `spawn` of `cross-spawn`.
 */
export function findExecutable(name: string, env: NodeJS.ProcessEnv): string | undefined {
  // Given a bare name, the library would look in the current folder first, as Windows does.
  for (const path of isAbsolute(name) ? [name] : pathFolders(env).map((folder) => join(folder, name))) {
    const found = which.sync(path, { nothrow: true, pathExt: variable(env, 'PATHEXT') });
    if (found) return found;
  }
  return undefined;
}
