import { basename, isAbsolute, parse } from 'node:path';
import { Failure } from '#shared/failure';
import { findExecutable, searchPath } from '../../base/executables';
import type { ToolContext } from '../builtin';
import { realPath } from '../files/workspace';
import { forbiddenBy, type Profile } from '../profile/profile';

/** On Windows a program is called with or without its extension. */
const isCalled = (path: string, name: string): boolean =>
  basename(path) === name || (process.platform === 'win32' && parse(path).name === name);

const notRunnable = (path: string): Failure =>
  new Failure('missing_program', `${path} is not a program that can be run.`);

export function listedPrograms({ executables, filesystem }: Profile): string[] {
  return [...executables, ...filesystem.filter(({ mode }) => mode === 'execute').map(({ root }) => root)];
}

/** Under a profile there is no search: a bare name stands for the listed program of that name. */
function listedProgram(name: string, profile: Profile, env: NodeJS.ProcessEnv): string {
  const listed = listedPrograms(profile).find((path) =>
    isAbsolute(name) ? realPath(path) === realPath(name) : isCalled(path, name),
  );
  if (!listed) throw forbiddenBy(profile, `running ${name}`, 'executables');
  if (!findExecutable(listed, env)) throw notRunnable(listed);
  return listed;
}

export function findProgram(name: string, { profile, env }: ToolContext): string {
  if (profile) return listedProgram(name, profile, env);
  const found = findExecutable(name, env);
  if (found) return found;
  if (isAbsolute(name)) throw notRunnable(name);
  throw new Failure('missing_program', `${name} was not found. The PATH searched: ${searchPath(env)}`);
}
