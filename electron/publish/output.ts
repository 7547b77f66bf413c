import { PassThrough } from 'node:stream';
import type { GateEvent } from '#shared/contract/authoring';
import type { TestOptions } from '#shared/formats/format';

/** Yields what `work` prints, and returns its result. The work is ended when its reader goes away. */
export async function* withOutput<Result>(
  work: (options: TestOptions) => Promise<Result>,
  signal?: AbortSignal,
): AsyncGenerator<GateEvent, Result> {
  const printed = new PassThrough({ objectMode: true });
  const abandoned = new AbortController();
  const running = work({
    onOutput: (text) => void printed.write(text),
    signal: AbortSignal.any([abandoned.signal, signal ?? abandoned.signal]),
  });
  const ended = Promise.allSettled([running]).then(() => printed.end());
  try {
    for await (const text of printed) yield { kind: 'output', text };
  } finally {
    abandoned.abort();
    await ended;
  }
  return running;
}
