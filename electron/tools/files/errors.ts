import { getSystemErrorMap } from 'node:util';
import { Failure } from '#shared/failure';

/** Turns the system's refusal of a file operation into a known failure. Any other error is thrown as it is. */
export function explainFileError(error: unknown): never {
  const { code, errno, path, syscall } = error as NodeJS.ErrnoException;
  if (syscall === undefined || errno === undefined) throw error;
  if (code === 'ENOENT') throw new Failure('not_found', `${path} does not exist.`);
  const reason = getSystemErrorMap().get(errno)?.[1] ?? code;
  throw new Failure('file_error', `Could not ${syscall} ${path ?? 'the file'}: ${reason}.`);
}
