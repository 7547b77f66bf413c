// The author agent's loop. All that is particular to a language is in its format's `Writer`.
import { converse } from '../agents/agent';
import { type ModelMessage, type ModelReply, within } from '../agents/request';
import { schemaReader } from '../agents/structured';
import type { Authored } from '../contract/author';
import { Failure, isFailure } from '../failure';
import type { Writer } from '../formats/format';
import type { Place, RunContext } from '../run-context';
import { callCatalog, type ProgramDraft, type PublishedSource } from '../tools/catalog-calls';
import { creationPrompt, repairPrompt, revisionPrompt, systemPrompt } from './prompts';
import { unusable } from './reply';

const ATTEMPTS = 4;
const READING_TOOLS = ['read', 'list', 'glob', 'grep'];
const SOURCE_CHARACTERS = 200_000;
const SUBJECT_CHARACTERS = 72;

/** What a better draft can cure. Anything else, such as a missing sandbox, ends the work at once. */
const REPAIRABLE = new Set([
  ...['invalid_output', 'invalid', 'invalid_name', 'name_taken', 'unchanged', 'no_tests', 'tests_failed'],
  ...['build_failed', 'unresolved_import', 'bad_import'],
  ...['missing_dependency', 'legacy_dependency', 'dependency_cycle', 'dependency_conflict', 'dependency_depth'],
]);

export type WriteOptions = {
  task: string;
  /** Whether the model may read the working folder. */
  readFiles?: boolean;
  /** The formats that may be written. A new program has the first, unless its task asks for another. */
  writers: readonly [Writer, ...Writer[]];
};

/** `origin` is the published program that a revision starts from. */
type Assignment = WriteOptions & { prompt: string; origin?: PublishedSource & { name: string } };

/** `demand` is what the caller needs of the program, beyond the task. */
export async function createProgram(
  context: RunContext,
  place: Place,
  options: WriteOptions,
  demand?: string,
): Promise<Authored> {
  const { task } = options;
  const searching = within(place, 'search', 'Search the catalog');
  const { workflows } = await callCatalog(context, searching, 'program_search', { task });
  const prompt = creationPrompt(task, workflows, demand);
  const draft = await passingDraft(context, place, { ...options, prompt, origin: undefined });
  return callCatalog(context, within(place, 'publish', 'Publish'), 'program_publish', draft);
}

export async function reviseProgram(
  context: RunContext,
  place: Place,
  { name, ...options }: WriteOptions & { name: string },
): Promise<Authored> {
  const { task, writers } = options;
  const reading = within(place, 'source', 'Read the current revision');
  const origin = { name, ...(await callCatalog(context, reading, 'program_source', { name })) };
  const writer = writers.find(({ format }) => format === origin.format);
  if (!writer) {
    const products = writers.map(({ product }) => product).join(' or ');
    throw new Failure('not_revisable', `${name} is not ${products}, and the agent writes only those. Edit it.`);
  }
  const source = JSON.stringify(origin.files);
  if (source.length > SOURCE_CHARACTERS) {
    const limit = SOURCE_CHARACTERS.toLocaleString('en-US');
    throw new Failure('not_revisable', `${name} is longer than the ${limit} characters that the agent reads. Edit it.`);
  }
  const prompt = revisionPrompt(name, source, task);
  const draft = await passingDraft(context, place, { ...options, writers: [writer], prompt, origin });
  const subject = [...`Revise ${name}: ${task.trim().replace(/\s+/g, ' ')}`];
  const message = subject.slice(0, SUBJECT_CHARACTERS).join('') + (subject.length > SUBJECT_CHARACTERS ? '…' : '');
  return callCatalog(context, within(place, 'publish', 'Publish'), 'program_publish', { ...draft, message });
}

/** Has the model write, and then repair from what the validator and the tests said, until a draft passes both. */
async function passingDraft(context: RunContext, place: Place, assignment: Assignment): Promise<ProgramDraft> {
  const { task, prompt, readFiles = true } = assignment;
  const [writer, ...others] = assignment.writers;
  const preparing = within(place, 'prepare', `Prepare for ${writer.product}`);
  const services = await callCatalog(context, preparing, 'program_prepare', { format: writer.format, task });
  const settings = { system: systemPrompt(writer, others, services), tools: readFiles ? READING_TOOLS : [], room: {} };
  let messages: ModelMessage[] = [{ role: 'user', content: prompt }];
  for (let attempt = 1; ; attempt++) {
    const step = (name: string, label: string): Place => within(place, `${attempt}/${name}`, label);
    const writing = step('write', attempt === 1 ? 'Write a draft' : 'Repair the draft');
    const { thread, reply } = await converse(context, writing, { ...settings, messages });
    const wanted = others.find((other) => asksFor(other, reply));
    if (wanted) return passingDraft(context, within(place, wanted.format), { ...assignment, writers: [wanted] });
    let warnings: string[] = [];
    try {
      const draft = draftFrom(reply, assignment);
      ({ warnings } = await callCatalog(context, step('validate', 'Validate'), 'program_validate', draft));
      await callCatalog(context, step('test', 'Test in the sandbox'), 'program_test', draft);
      return draft;
    } catch (error) {
      if (!isFailure(error) || !REPAIRABLE.has(error.code)) throw error;
      // The other refusals are failed steps already.
      if (error.code === 'invalid_output') await context.note(step('unusable', 'Unusable reply'), error.message);
      if (attempt === ATTEMPTS) throw noPassingDraft(error);
      messages = [
        ...thread.messages,
        { role: 'assistant', text: reply.text || '(no reply)' },
        { role: 'user', content: repairPrompt(error, warnings) },
      ];
    }
  }
}

function asksFor({ format }: Writer, { text }: ModelReply): boolean {
  const schema = { type: 'object', required: ['format'], properties: { format: { const: format } } };
  return 'value' in schemaReader(schema)(text);
}

function draftFrom({ text, truncated }: ModelReply, { writers: [writer], origin }: Assignment): ProgramDraft {
  if (truncated) throw unusable("The reply was cut off at the model's output limit.");
  const { name, files } = writer.read(text, origin?.files);
  if (origin && name !== origin.name) throw unusable(`A revision keeps its name: "${origin.name}", not "${name}".`);
  return { format: writer.format, name, ...(origin && { base: origin.revision }), files };
}

function noPassingDraft({ message, trace }: Failure): Failure {
  const remedy = 'Describe it in more detail, or choose a stronger model in Settings.';
  return new Failure(
    'no_passing_draft',
    `No draft passed in ${ATTEMPTS} attempts, so nothing was published. ${remedy}`,
    {
      trace: [message, trace].filter(Boolean).join('\n\n'),
    },
  );
}
