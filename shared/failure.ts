import type { Json } from './json';
import { describeSystemError, isFileError, isSystemError } from './system-error';

/** A failure as it is stored in the journal and sent to the window. */
export type FailureRecord = {
  /** Stable and in snake_case; programs may match on it. */
  code: string;
  /** A sentence that names the cause and, where there is one, the remedy. */
  message: string;
  /** Longer text to show as it is, such as a traceback or test output. */
  trace?: string;
  data?: Json;
};

/** Something that went wrong in a foreseen way. Any other error is a bug. */
export class Failure extends Error {
  override readonly name = 'Failure';
  /** Stable and in snake_case. */
  readonly code: string;
  /** Longer text, such as a traceback or test output. */
  readonly trace?: string;
  readonly data?: Json;

  constructor(code: string, message: string, extra: Pick<FailureRecord, 'trace' | 'data'> = {}) {
    super(message);
    this.code = code;
    this.trace = extra.trace;
    this.data = extra.data;
  }

  static from({ code, message, ...extra }: FailureRecord): Failure {
    return new Failure(code, message, extra);
  }
}

export function isFailure(error: unknown, code?: string): error is Failure {
  return error instanceof Failure && (code === undefined || error.code === code);
}

/** Every error is put into words here, so that no code of the operating system reaches a person. */
export function messageOf(error: unknown): string {
  if (isSystemError(error)) return describeSystemError(error);
  if (!(error instanceof Error)) return String(error);
  // A host with several addresses fails once for each.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  const { message, cause } = error;
  return isSystemError(cause) ? message.replace(cause.message, () => messageOf(cause)) : message;
}

/** The cause alone, to follow words that have named the file: `it` stands for its path. */
export function causeOf(error: unknown): string {
  return isFileError(error) ? describeSystemError(error, 'it') : messageOf(error);
}

export function toFailureRecord(error: unknown): FailureRecord {
  if (isFileError(error)) {
    return { code: error.code === 'ENOENT' ? 'not_found' : 'file_error', message: `${messageOf(error)}.` };
  }
  if (!isFailure(error)) return { code: 'unexpected', message: messageOf(error) };
  const { code, message, trace, data } = error;
  return { code, message, ...(trace !== undefined && { trace }), ...(data !== undefined && { data }) };
}
