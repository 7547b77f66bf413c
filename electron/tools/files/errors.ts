import { Failure, toFailureRecord } from '#shared/failure';
import { isFileError } from '#shared/system-error';

/** Turns the system's refusal of a file operation into a known failure. Any other error is thrown as it is. */
export function explainFileError(error: unknown): never {
  throw isFileError(error) ? Failure.from(toFailureRecord(error)) : error;
}
