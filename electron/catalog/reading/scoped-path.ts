import { sep } from 'node:path';

const GIT_FOLDER = /^(\.git[. ]*|git~1)$/i;

/** Whether a relative POSIX path means the same place beneath its folder on every system. */
export function isScopedPath(path: string): boolean {
  if (/[\\\0]|^[a-z]:\//i.test(path)) return false;
  return path.split('/').every((part) => part !== '' && part !== '.' && part !== '..' && !GIT_FOLDER.test(part));
}

/** `join` for a normal folder and a plain POSIX path within it, at a fraction of the cost of normalizing them again. */
export function pathIn(folder: string, path: string): string {
  if (path === '' || path === '.') return folder;
  return (folder.endsWith(sep) ? folder : folder + sep) + (sep === '/' ? path : path.replaceAll('/', sep));
}
