import { createRequire } from 'node:module';
import type { EditedProgram, language } from '#shared/contract/language';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import type { ProgramSource } from '#shared/formats/format';
import type { IdleThread } from '../../base/idle-thread';
import type { Answers, Job } from './entry';

export interface Language extends Service<typeof language> {
  close(): Promise<void>;
}

/** Starting again takes a second or two, so the thread outlasts a pause for thought. */
const IDLE_MS = 120_000;
/** Types can be written so that checking them takes any amount of memory. */
const MOST_HEAP_MIB = 1024;

async function createThread(): Promise<IdleThread<Job, unknown>> {
  const { createIdleThread } = await import('../../base/idle-thread');
  return createIdleThread({
    filename: createRequire(import.meta.url).resolve('#out/language/service.cjs'),
    idleTimeout: IDLE_MS,
    resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MIB },
    stopped: (cause) => new Failure('type_check_failed', `The type checker stopped: ${cause}`),
  });
}

/** TypeScript's language service, for the editor. Nothing of it is loaded until it is asked something. */
export function createLanguage(read: (program: EditedProgram) => Promise<ProgramSource>): Language {
  let thread: ReturnType<typeof createThread> | undefined;

  function asking<Name extends keyof Answers>(question: Name) {
    return async ({ path, unsaved, ...about }: EditedProgram): Promise<ReturnType<Answers[Name]>> => {
      const source = await read({ path, unsaved });
      thread ??= createThread();
      return (await (await thread).run({ question, source, about })) as ReturnType<Answers[Name]>;
    };
  }

  return {
    problems: asking('problems'),
    suggest: asking('suggest'),
    explain: asking('explain'),
    hover: asking('hover'),
    callHelp: asking('callHelp'),
    close: async () => (await thread)?.close(),
  };
}
