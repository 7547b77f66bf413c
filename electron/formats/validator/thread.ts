import { createRequire } from 'node:module';
import { Failure, type FailureRecord } from '#shared/failure';
import type { ProgramSource, ValidateOptions, Validation } from '#shared/formats/format';
import { createIdleThread } from '../../base/idle-thread';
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
  const thread = createIdleThread<Job, Answer>({
    filename: createRequire(import.meta.url).resolve('#out/validator.cjs'),
    workerData: { home, resources, env: { ...env } },
    concurrentTasksPerWorker: JOBS_AT_ONCE,
    idleTimeout: IDLE_MS,
    stopped: (cause) => new Failure('validator_failed', `Validation stopped: ${cause}. Try again.`),
  });
  return async (job) => {
    const answer = await thread.run(job);
    if ('failure' in answer) throw Failure.from(answer.failure);
    return answer.validation;
  };
}
