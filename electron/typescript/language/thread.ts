import { createRequire } from 'node:module';
import { Failure } from '#shared/failure';
import { createIdleThread, type IdleThread } from '../../base/idle-thread';
import type { Job } from './entry';

/** For one question. Types can be written so that checking them takes any amount of both. */
type Allowance = { seconds: number; mib: number };

const ALLOWANCE: Allowance = { seconds: 30, mib: 768 };
/**
 * Only a backstop, far above the allowance: a thread that crosses its heap limit with one large value takes the whole
 * process with it.
 */
const MOST_HEAP_MIB = 3072;
const MEASURE_EVERY_MS = 25;
/** Starting again takes a second or two, so the thread outlasts a pause for thought. */
const IDLE_MS = 120_000;

/** Answers one question at a time. One whose `signal` aborts while it waits for its turn is never asked. */
export function createThread({ seconds, mib } = ALLOWANCE): IdleThread<Job, unknown> {
  const thread = createIdleThread<Job, unknown>({
    filename: createRequire(import.meta.url).resolve('#out/language/service.cjs'),
    idleTimeout: IDLE_MS,
    resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MIB },
    stopped: (cause) => new Failure('type_check_failed', `The type checker stopped: ${cause}.`),
  });
  const closing = new AbortController();
  let last: Promise<unknown> = Promise.resolve();

  function runWithinAllowance(job: Job): Promise<unknown> {
    const spent = new AbortController();
    // A busy thread cannot be asked about its memory, so the process is measured.
    const mostBytes = process.memoryUsage.rss() + mib * 2 ** 20;
    const deadline = performance.now() + seconds * 1000;
    const watch = setInterval(() => {
      if (process.memoryUsage.rss() > mostBytes) spent.abort(`these types need more than ${mib} MiB`);
      if (performance.now() > deadline) spent.abort(`these types take more than ${seconds} seconds`);
    }, MEASURE_EVERY_MS);
    return thread.run(job, spent.signal).finally(() => clearInterval(watch));
  }

  return {
    run(job, signal) {
      const answer = last.then(() => {
        closing.signal.throwIfAborted();
        signal?.throwIfAborted();
        return runWithinAllowance(job);
      });
      last = answer.catch(() => {});
      return answer;
    },
    close() {
      closing.abort();
      return thread.close();
    },
  };
}
