import { converse } from '../../../agents/agent';
import { type ModelMessage, within } from '../../../agents/request';
import type { Authored } from '../../../contract/author';
import { Failure, isFailure } from '../../../failure';
import type { Place, RunContext } from '../../../run-context';
import { callCatalog, type ProgramDraft } from '../../../tools/catalog-calls';
import { FORMAT_ID, MANIFEST } from '../layout';
import { instructions } from './guide';
import { draftFrom, type Origin } from './reply';

const ATTEMPTS = 4;
const READING_TOOLS = ['read', 'list', 'glob', 'grep'];
const SOURCE_CHARACTERS = 200_000;
const SUBJECT_CHARACTERS = 72;

/** What a better draft can cure. Anything else, such as a missing sandbox, ends the work at once. */
const REPAIRABLE = new Set([
  ...['invalid_output', 'invalid', 'name_taken', 'unchanged', 'tests_failed'],
  ...['missing_dependency', 'legacy_dependency', 'dependency_cycle', 'dependency_conflict', 'dependency_depth'],
]);

export type WriteOptions = {
  task: string;
  /** Whether the model may read the working folder. */
  readFiles?: boolean;
};

export async function createProgram(context: RunContext, place: Place, options: WriteOptions): Promise<Authored> {
  const { task } = options;
  const searching = within(place, 'search', 'Search the catalog');
  const { workflows } = await callCatalog(context, searching, 'program_search', { task });
  const neighbours = workflows.map(({ name, summary }) => `- ${name}: ${summary}`).join('\n');
  const prompt = `<request>\n${task}\n</request>\nThese programs exist. You may use them, but not their names:\n${neighbours}`;
  const draft = await passingDraft(context, place, prompt, options);
  return callCatalog(context, within(place, 'publish', 'Publish'), 'program_publish', draft);
}

export async function reviseProgram(
  context: RunContext,
  place: Place,
  { name, ...options }: WriteOptions & { name: string },
): Promise<Authored> {
  const reading = within(place, 'source', 'Read the current revision');
  const { format, revision, files } = await callCatalog(context, reading, 'program_source', { name });
  if (format !== FORMAT_ID) {
    throw new Failure('not_revisable', `${name} is not a Python package, and the agent writes only those. Edit it.`);
  }
  const source = JSON.stringify(files);
  if (source.length > SOURCE_CHARACTERS) {
    const limit = SOURCE_CHARACTERS.toLocaleString('en-US');
    throw new Failure('not_revisable', `${name} is longer than the ${limit} characters that the agent reads. Edit it.`);
  }
  const prompt = `Revise the program ${name}, and its tests and README with it. Keep its name. In your reply, a file that you leave out stays as it is here, and null as its text removes it.\n<files>\n${source}\n</files>\n<request>\n${options.task}\n</request>`;
  const draft = await passingDraft(context, place, prompt, options, { name, revision, manifest: files[MANIFEST] });
  const subject = [...`Revise ${name}: ${options.task.trim().replace(/\s+/g, ' ')}`];
  const message = subject.slice(0, SUBJECT_CHARACTERS).join('') + (subject.length > SUBJECT_CHARACTERS ? '…' : '');
  return callCatalog(context, within(place, 'publish', 'Publish'), 'program_publish', { ...draft, message });
}

/** Has the model write, and then repair from what the validator and the tests said, until a draft passes both. */
async function passingDraft(
  context: RunContext,
  place: Place,
  prompt: string,
  { readFiles = true }: WriteOptions,
  origin?: Origin,
): Promise<ProgramDraft> {
  const settings = { system: instructions(), tools: readFiles ? READING_TOOLS : [], room: {} };
  let messages: ModelMessage[] = [{ role: 'user', content: prompt }];
  for (let attempt = 1; ; attempt++) {
    const step = (name: string, label: string): Place => within(place, `${attempt}/${name}`, label);
    const writing = step('write', attempt === 1 ? 'Write a draft' : 'Repair the draft');
    const { thread, reply } = await converse(context, writing, { ...settings, messages });
    try {
      if (reply.truncated) throw new Failure('invalid_output', "The reply was cut off at the model's output limit.");
      const draft = draftFrom(reply.text, origin);
      await callCatalog(context, step('validate', 'Validate'), 'program_validate', draft);
      await callCatalog(context, step('test', 'Test in the sandbox'), 'program_test', draft);
      return draft;
    } catch (error) {
      if (!isFailure(error) || !REPAIRABLE.has(error.code)) throw error;
      const { message, trace } = error;
      // The other refusals are failed steps already.
      if (error.code === 'invalid_output') await context.note(step('unusable', 'Unusable reply'), message);
      if (attempt === ATTEMPTS) {
        const remedy = 'Describe it in more detail, or choose a stronger model in Settings.';
        throw new Failure(
          'no_passing_draft',
          `No draft passed in ${ATTEMPTS} attempts, so nothing was published. ${remedy}`,
          {
            trace: [message, trace].filter(Boolean).join('\n\n'),
          },
        );
      }
      const feedback = [
        message,
        trace,
        'Mend the cause without weakening a test, and reply with the whole JSON object again: it replaces your last.',
      ];
      messages = [
        ...thread.messages,
        { role: 'assistant', text: reply.text || '(no reply)' },
        { role: 'user', content: feedback.filter(Boolean).join('\n\n') },
      ];
    }
  }
}
