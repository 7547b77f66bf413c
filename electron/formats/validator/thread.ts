import { createRequire } from 'node:module';
import Tinypool from 'tinypool';
import { Failure, type FailureRecord, messageOf } from '#shared/failure';
import type { ProgramSource, ValidateOptions, Validation } from '#shared/formats/format';
import type { Foundation } from '../../foundation';

export type ThreadSetup = Pick<Foundation, 'home' | 'resources' | 'env'>;
export type Job = { format: string; source: ProgramSource; options?: ValidateOptions };
/** A failure is returned, because a thrown one would lose its code between threads. */
export type Answer = { validation: Validation<unknown> } | { failure: FailureRecord };
export type Validate = (job: Job) => Promise<Validation<unknown>>;

/** Long enough to serve the next keystroke's validation in the editor. */
const IDLE_MS = 10_000;
/** Jobs overlap, since some spend their time waiting for a parser in another process. */
const JOBS_AT_ONCE = 64;

/** The thread starts when it is needed, and ends when it is idle, which gives its memory back. */
export function createThread({ home, resources, env }: ThreadSetup): Validate {
  const pool = new Tinypool({
    filename: createRequire(import.meta.url).resolve('#out/validator.cjs'),
    workerData: { home, resources, env: { ...env } },
    execArgv: [],
    minThreads: 0,
    maxThreads: 1,
    concurrentTasksPerWorker: JOBS_AT_ONCE,
    idleTimeout: IDLE_MS,
    // With atomics an idle thread is blocked, and its timers cannot end that parser.
    useAtomics: false,
  });
  // The pool would keep jobs queued for a thread that died. Destroying it rejects them, and it still takes new ones.
  let crash: unknown;
  function rejectQueued(error: unknown): void {
    crash ??= error;
    void pool.destroy();
  }
  pool.on('error', rejectQueued);

  return async (job) => {
    crash = undefined;
    const answer: Answer = await pool.run(job).catch((error) => {
      rejectQueued(error);
      throw new Failure('validator_failed', `Validation stopped: ${messageOf(crash)}. Try again.`);
    });
    if ('failure' in answer) throw Failure.from(answer.failure);
    return answer.validation;
  };
}
