import Tinypool, { type Options } from 'tinypool';
import { type Failure, messageOf } from '#shared/failure';

export interface IdleThreadOptions
  extends Pick<Options, 'filename' | 'workerData' | 'idleTimeout' | 'concurrentTasksPerWorker' | 'resourceLimits'> {
  /** What a job fails with when it throws, or its thread dies. */
  stopped(cause: string): Failure;
}

export interface IdleThread<Job, Result> {
  /** `signal` ends the job by ending its thread. Its reason is the cause. */
  run(job: Job, signal?: AbortSignal): Promise<Result>;
  close(): Promise<void>;
}

/** Gives jobs to a file's default export, on a thread that starts when it is needed and ends when it is idle. */
export function createIdleThread<Job, Result>({ stopped, ...options }: IdleThreadOptions): IdleThread<Job, Result> {
  // With atomics an idle thread is blocked, and its timers cannot end what it has started.
  const pool = new Tinypool({ ...options, execArgv: [], minThreads: 0, maxThreads: 1, useAtomics: false });
  // The pool would keep jobs queued for a thread that died. Destroying it rejects them, and it still takes new ones.
  let crash: unknown;
  function rejectQueued(error: unknown): void {
    crash ??= error;
    void pool.destroy();
  }
  pool.on('error', rejectQueued);

  return {
    run(job, signal) {
      crash = undefined;
      return pool.run(job, { signal }).catch((error) => {
        rejectQueued(signal?.reason ?? error);
        throw stopped(messageOf(crash));
      });
    },
    close: () => pool.destroy(),
  };
}
