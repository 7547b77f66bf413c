import { Failure } from '../../failure';
import type { Json, JsonObject } from '../../json';
import type { CodeProcess } from '../format';

/** A process, and the way in which its calls are answered. */
export interface Conversation extends Pick<CodeProcess, 'cancel' | 'close'> {
  /** Gives what the entry point returns. */
  run(): Promise<Json>;
}

export function raised({ code, message, trace, data }: JsonObject): Failure {
  return new Failure(String(code), String(message), {
    trace: typeof trace === 'string' ? trace : undefined,
    data: data ?? undefined,
  });
}

export const cancellation = (): Failure => new Failure('cancelled', 'The run was cancelled.');
