// The keys of a program's files. They are relative to its own folder, so they stay the same whatever it comes to import.
import type { ProgramSource } from './format';

/** Holds what `Format.build` adds. An author's own folder of this name is never read. */
export const BUILT_FOLDER = '.repertoire-built/';

export const isBuiltFile = (key: string): boolean => key.startsWith(BUILT_FOLDER);

export function withoutBuilt(source: ProgramSource): ProgramSource {
  return { ...source, files: new Map([...source.files].filter(([key]) => !isBuiltFile(key))) };
}

/** Joins POSIX paths. What is left of `..` stands at the start. */
export function joinPaths(...paths: string[]): string {
  const parts: string[] = [];
  for (const part of paths.flatMap((path) => path.split('/'))) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

export const partsOf = (path = ''): string[] => (path === '' ? [] : path.split('/'));

/** How many folders a path from `joinPaths` goes up. */
export const climbOf = (path: string): number => partsOf(path).filter((part) => part === '..').length;

/** The path of a file from the top of `folder`, as it lies in a repository or a copy. */
export const placeOf = ({ folder = '' }: Pick<ProgramSource, 'folder'>, key: string): string => joinPaths(folder, key);

/** The shortest way from `folder` to a place. So `../src/a.ts`, seen from `src`, has the key `a.ts`. */
export function keyOf({ folder }: Pick<ProgramSource, 'folder'>, place: string): string {
  const [from, to] = [partsOf(folder), partsOf(place)];
  let shared = 0;
  while (shared < from.length && shared < to.length - 1 && from[shared] === to[shared]) shared++;
  return [...from.slice(shared).map(() => '..'), ...to.slice(shared)].join('/');
}

/** The files by their places. */
export const treeOf = (source: ProgramSource): ProgramSource['files'] =>
  new Map([...source.files].map(([key, bytes]) => [placeOf(source, key), bytes]));

/** The ways to a folder itself and to `depth` folders above it, the nearest first. */
export const waysUp = (depth: number): string[] => Array.from({ length: depth + 1 }, (_, up) => '../'.repeat(up));
