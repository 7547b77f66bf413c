import type { EditedProgram, language } from '#shared/contract/language';
import type { Service } from '#shared/contract/procedure';
import type { ProgramSource } from '#shared/formats/format';
import type { IdleThread } from '../../base/idle-thread';
import type { Answers, Job } from './entry';

export interface Language extends Service<typeof language> {
  close(): Promise<void>;
}

/** TypeScript's language service, for the editor. Nothing of it is loaded until it is asked something. */
export function createLanguage(read: (program: EditedProgram) => Promise<ProgramSource>): Language {
  let thread: Promise<IdleThread<Job, unknown>> | undefined;

  function asking<Name extends keyof Answers>(question: Name) {
    return async ({ path, unsaved, ...about }: EditedProgram, signal?: AbortSignal) => {
      const source = await read({ path, unsaved });
      thread ??= import('./thread').then(({ createThread }) => createThread());
      return (await (await thread).run({ question, source, about }, signal)) as ReturnType<Answers[Name]>;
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
