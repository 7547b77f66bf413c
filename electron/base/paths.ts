import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import envPaths from 'env-paths';
import { Failure } from '#shared/failure';

export function dataFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.REPERTOIRE_HOME || envPaths('repertoire', { suffix: '' }).data);
}

/** A path as a person types it, where `~` is the home folder. */
export function typedPath(typed: string): string {
  return resolve(/^~($|[\\/])/.test(typed) ? join(homedir(), typed.slice(1)) : typed);
}

/** The real path of the folder that a person typed, if there is one. A blank names none. */
export function existingFolder(typed: string): string | undefined {
  const path = typedPath(typed);
  return typed !== '' && statSync(path, { throwIfNoEntry: false })?.isDirectory() ? realpathSync(path) : undefined;
}

/** Whether `path` is `folder` or lies beneath it. Both must already be real paths. */
export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** The real path of a working folder. */
export function realFolder(typed: string): string {
  const path = existingFolder(typed);
  if (path) return path;
  throw new Failure('bad_workdir', `The working folder "${typed}" does not exist. Choose a folder that does.`);
}
