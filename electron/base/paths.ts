import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import envPaths from 'env-paths';
import { Failure, messageOf } from '#shared/failure';
import { isSystemError } from '#shared/system-error';
import { revealed } from '#shared/text';

export function dataFolder(env: NodeJS.ProcessEnv): string {
  if (env.REPERTOIRE_HOME) return resolve(env.REPERTOIRE_HOME);
  // The library reads this variable only from our own process, and `env` may be the login shell's.
  if (process.platform === 'linux' && env.XDG_DATA_HOME) return resolve(env.XDG_DATA_HOME, 'repertoire');
  return resolve(envPaths('repertoire', { suffix: '' }).data);
}

/** A path as a person types it, where `~` is the home folder. */
export function typedPath(typed: string): string {
  if (typed.includes('\0')) throw new Failure('file_error', `${revealed(typed)} is no path: it holds a NUL character.`);
  return resolve(/^~($|[\\/])/.test(typed) ? join(homedir(), typed.slice(1)) : typed);
}

/** The real path of the folder that a person typed, if there is one. A blank names none. */
export function existingFolder(typed: string): string | undefined {
  return findFolder(typed).path;
}

/** The same, but where there is none, throws what `refuse` makes of the cause, which starts with the path. */
export function requireFolder(typed: string, refuse: (cause: string) => Failure): string {
  const { path, cause } = findFolder(typed);
  if (path === undefined) throw refuse(cause);
  return path;
}

function findFolder(typed: string): { path: string; cause?: never } | { path?: never; cause: string } {
  if (typed === '') return { cause: '"" does not exist' };
  const path = typedPath(typed);
  try {
    return statSync(path).isDirectory() ? { path: realpathSync(path) } : { cause: `${path} is a file, not a folder` };
  } catch (error) {
    if (isSystemError(error)) return { cause: messageOf(error) };
    throw error;
  }
}

/** Whether `path` is `folder` or lies beneath it. Both must already be real paths. */
export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** The real path of a working folder. */
export function realFolder(typed: string): string {
  return requireFolder(typed, (cause) => new Failure('bad_workdir', `The working folder ${cause}. Choose another.`));
}
