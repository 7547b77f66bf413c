import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { Failure } from '#shared/failure';

const PATIENCE_MS = 5_000;

const WORKER_SOURCE = `
  const { parentPort } = require('node:worker_threads');
  parentPort.on('message', ({ pattern, texts }) =>
    parentPort.postMessage(texts.flatMap((text, index) => (pattern.test(text) ? [index] : []))));
`;

/** The indexes of the texts that match. One question at a time. */
export type Match = (pattern: RegExp, texts: string[]) => Promise<number[]>;

/** Matches on another thread, which can be ended when a pattern backtracks without end. */
export async function withMatcher<Result>(
  signal: AbortSignal,
  work: (match: Match) => Promise<Result>,
): Promise<Result> {
  const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [] });
  try {
    await once(worker, 'online');
    return await work(async (pattern, texts) => {
      const patience = AbortSignal.timeout(PATIENCE_MS);
      worker.postMessage({ pattern, texts });
      try {
        const [indexes] = await once(worker, 'message', { signal: AbortSignal.any([signal, patience]) });
        return indexes;
      } catch (error) {
        if (!patience.aborted) throw error;
        throw new Failure('slow_pattern', `Matching ${pattern} takes too long. Avoid nested repetition, as in (a+)+.`);
      }
    });
  } finally {
    await worker.terminate();
  }
}
