import type { Json } from './json';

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

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toFailureRecord(error: unknown): FailureRecord {
  if (!isFailure(error)) return { code: 'unexpected', message: messageOf(error) };
  const { code, message, trace, data } = error;
  return { code, message, ...(trace !== undefined && { trace }), ...(data !== undefined && { data }) };
}
