import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { Failure } from '#shared/failure';
import type { ToolContext } from '../builtin';
import { realPath } from '../files/workspace';
import { forbiddenBy, type Profile } from '../profile/profile';

const SUFFIX = process.platform === 'win32' ? '.exe' : '';

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A relative entry would let the working folder supply the program. */
export const pathFolders = (path = ''): string[] => path.split(delimiter).filter((folder) => isAbsolute(folder));

export function missingProgram(name: string, path = ''): Failure {
  return new Failure('missing_program', `${name} was not found. The PATH searched: ${path}`);
}

export function findOnPath(name: string, path?: string): string | undefined {
  return pathFolders(path)
    .map((folder) => join(folder, name + SUFFIX))
    .find(isExecutable);
}

/** Under a profile there is no search: a bare name stands for the listed program of that name. */
export function listedProgram(name: string, profile: Profile): string {
  const byRoot = profile.filesystem.filter(({ mode }) => mode === 'execute').map(({ root }) => root);
  const listed = [...profile.executables, ...byRoot].find((path) =>
    isAbsolute(name) ? realPath(path) === realPath(name) : basename(path, SUFFIX) === name,
  );
  if (!listed) throw forbiddenBy(profile, `running ${name}`, 'executables');
  if (!isExecutable(listed)) throw new Failure('missing_program', `${listed} is not a program that can be run.`);
  return listed;
}

export function findProgram(name: string, { profile, env }: Pick<ToolContext, 'profile' | 'env'>): string {
  if (profile) return listedProgram(name, profile);
  const found = isAbsolute(name) ? [name].find(isExecutable) : findOnPath(name, env.PATH);
  if (!found) throw missingProgram(name, env.PATH);
  return found;
}
