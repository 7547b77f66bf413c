import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { Failure, type FailureRecord, messageOf } from '#shared/failure';
import type { ProgramSource, ValidateOptions, Validation } from '#shared/formats/format';
import type { Foundation } from '../../foundation';

export type ThreadSetup = Pick<Foundation, 'home' | 'resources' | 'env'>;
export type Job = { format: string; source: ProgramSource; options?: ValidateOptions };
export type Answer = { id: number } & ({ validation: Validation<unknown> } | { failure: FailureRecord });

type Validate = (job: Job) => Promise<Validation<unknown>>;

/** Long enough to serve the next keystroke's validation in the editor. */
const IDLE_MS = 10_000;

/** The thread starts when it is needed, and ends when it is idle, which gives its memory back. */
export function createThread({ home, resources, env }: ThreadSetup): Validate {
  let current: Validate | undefined;

  function start(): Validate {
    // Read here, because the packaged app keeps it in an archive.
    const script = readFileSync(createRequire(import.meta.url).resolve('#out/validator.cjs'), 'utf8');
    const worker = new Worker(script, { eval: true, execArgv: [], workerData: { home, resources, env: { ...env } } });
    const waiting = new Map<number, (answer: Answer) => void>();
    let nextId = 0;

    function retire(cause?: unknown): void {
      if (current === validate) current = undefined;
      void worker.terminate();
      const failure = { code: 'validator_failed', message: `Validation stopped: ${messageOf(cause)}. Try again.` };
      for (const [id, answer] of waiting) answer({ id, failure });
    }

    const idle = setTimeout(() => waiting.size === 0 && retire(), IDLE_MS).unref();
    worker.on('error', retire).on('message', (answer: Answer) => waiting.get(answer.id)?.(answer));

    const validate: Validate = async (job) => {
      const id = nextId++;
      worker.postMessage({ id, ...job });
      // Only a job that awaits its answer keeps Node alive.
      worker.ref();
      const answer = await new Promise<Answer>((resolve) => waiting.set(id, resolve));
      waiting.delete(id);
      if (waiting.size === 0) worker.unref();
      idle.refresh();
      if ('failure' in answer) throw Failure.from(answer.failure);
      return answer.validation;
    };
    return validate;
  }

  return async (job) => {
    current ??= start();
    return current(job);
  };
}
