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

const notRunnable = (path: string): Failure =>
  new Failure('missing_program', `${path} is not a program that can be run.`);

function findOnPath(name: string, path?: string): string | undefined {
  return pathFolders(path)
    .map((folder) => join(folder, name + SUFFIX))
    .find(isExecutable);
}

export function listedPrograms({ executables, filesystem }: Profile): string[] {
  return [...executables, ...filesystem.filter(({ mode }) => mode === 'execute').map(({ root }) => root)];
}

/** Under a profile there is no search: a bare name stands for the listed program of that name. */
function listedProgram(name: string, profile: Profile): string {
  const listed = listedPrograms(profile).find((path) =>
    isAbsolute(name) ? realPath(path) === realPath(name) : basename(path, SUFFIX) === name,
  );
  if (!listed) throw forbiddenBy(profile, `running ${name}`, 'executables');
  if (!isExecutable(listed)) throw notRunnable(listed);
  return listed;
}

export function findProgram(name: string, { profile, env }: ToolContext): string {
  if (profile) return listedProgram(name, profile);
  if (isAbsolute(name)) {
    if (isExecutable(name)) return name;
    throw notRunnable(name);
  }
  const found = findOnPath(name, env.PATH);
  if (!found) throw new Failure('missing_program', `${name} was not found. The PATH searched: ${env.PATH}`);
  return found;
}
