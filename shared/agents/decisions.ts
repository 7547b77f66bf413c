import { Failure, isFailure } from '../failure';
import { asText, isJsonObject, type JsonObject, type JsonSchema } from '../json';
import type { Place } from '../run-context';
import { describeIssues, schemaIssues } from '../schema';
import { askModel } from './llm';
import type { Effects, ModelOptions, Prompt } from './request';
import { type Reader, schemaReader } from './structured';

/** With `parameters`, choosing it also takes arguments of that shape. */
export type Choice = { name: string; description?: string; parameters?: JsonSchema };

export type Decision = { name: string; arguments: JsonObject };

export type DecideOptions = ModelOptions & { prompt: Prompt; choices: Choice[]; repairs?: number };

/** Material to answer from, kept apart from the question. */
type Evidence = { evidence?: string };

const withEvidence = (question: string, evidence?: string): string =>
  evidence ? `${question}\n\n<evidence>\n${evidence}\n</evidence>` : question;

function requireOptions<Option>([first]: Option[]): Option {
  if (first === undefined) throw new Failure('invalid_arguments', 'There must be at least one option to choose from.');
  return first;
}

/** Has the model pick one choice, with its arguments. Fails with `invalid_output` when no pick is usable. */
export async function decide(context: Effects, place: Place, options: DecideOptions): Promise<Decision> {
  const { prompt, choices } = options;
  requireOptions(choices);
  const menu = `Choose exactly one of these by its name:\n${choices.map((choice) => asText(choice)).join('\n')}`;
  return askModel(context, place, {
    ...options,
    prompt: typeof prompt === 'string' ? `${prompt}\n\n${menu}` : [...prompt, { type: 'text', text: menu }],
    schema: decisionSchema(choices),
    read: decisionReader(choices),
  });
}

function decisionSchema(choices: Choice[]): JsonSchema {
  const choice = { type: 'string', enum: choices.map(({ name }) => name) };
  if (choices.every(({ parameters }) => parameters === undefined)) {
    return { type: 'object', properties: { choice }, required: ['choice'] };
  }
  const anyOf = choices.map(({ parameters }) => parameters ?? { type: 'object' });
  return { type: 'object', properties: { choice, arguments: { anyOf } }, required: ['choice'] };
}

function decisionReader(choices: Choice[]): Reader<Decision> {
  const readPick = schemaReader<JsonObject>({ type: 'object', required: ['choice'] });
  return (text) => {
    const reading = readPick(text);
    const pick: JsonObject = 'value' in reading ? reading.value : { choice: text.trim() };
    const choice = choices.find(({ name }) => name === pick.choice);
    if (!choice) return { problem: `"choice" must be one of ${JSON.stringify(choices.map(({ name }) => name))}.` };
    const { name, parameters } = choice;
    const args = parameters !== undefined && isJsonObject(pick.arguments) ? pick.arguments : {};
    const issues = schemaIssues(parameters ?? true, args);
    if (issues.length > 0) return { problem: `The arguments for ${name} are wrong. ${describeIssues(issues)}` };
    return { value: { name, arguments: args } };
  };
}

/** The option that the reply is, else the first that occurs in it, else the first of all. */
export async function route(
  context: Effects,
  place: Place,
  { question, options, evidence, ...settings }: ModelOptions & Evidence & { question: string; options: string[] },
): Promise<string> {
  const first = requireOptions(options);
  const prompt = `${withEvidence(question, evidence)}\n\nReply with only one of these:\n${options.join('\n')}`;
  const read: Reader<string> = (text) => ({ value: text.trim().toLowerCase() });
  const reply = await askModel(context, place, { ...settings, prompt, read });
  return (
    options.find((option) => option.toLowerCase() === reply) ??
    options.find((option) => reply.includes(option.toLowerCase())) ??
    first
  );
}

const readYesOrNo: Reader<boolean> = (text) => {
  const word = /^\W*(yes|no|true|false)\b/i.exec(text)?.[1];
  return word ? { value: /yes|true/i.test(word) } : { problem: 'It must be the one word yes or no.' };
};

/** Whether the model finds a condition true. An answer that is still unclear after one repair is not a yes. */
export async function holds(
  context: Effects,
  place: Place,
  { condition, evidence, ...settings }: ModelOptions & Evidence & { condition: string },
): Promise<boolean> {
  const prompt = `${withEvidence(`Does this hold?\n${condition}`, evidence)}\n\nReply with one word: yes or no.`;
  try {
    return await askModel(context, place, { ...settings, prompt, read: readYesOrNo });
  } catch (error) {
    if (isFailure(error, 'invalid_output')) return false;
    throw error;
  }
}
