const GIT_FOLDER = /^(\.git[. ]*|git~1)$/i;

/** Whether a relative POSIX path means the same place beneath its folder on every system. */
export function isScopedPath(path: string): boolean {
  if (/[\\\0]|^[a-z]:\//i.test(path)) return false;
  return path.split('/').every((part) => part !== '' && part !== '.' && part !== '..' && !GIT_FOLDER.test(part));
}
