import { checkArgument, checkOptions, wholeMs } from './arguments';
import { listChoices } from './models';
import { perform, WAIT_OPTIONS, type WaitOptions } from './perform';
import { type Infer, refine, type Schema, toJsonSchema } from './schema';

interface AskOptions extends WaitOptions {
  /** Shown beneath the question. */
  details?: unknown;
}

/**
 * Has the user pick one of the choices.
 *
 * @example
 * const stage = await ask('Where should it go?', { choices: ['staging', 'production'] });
 */
export function ask<const Choice extends string>(
  question: string,
  options: AskOptions & { choices: readonly Choice[] },
): Promise<Choice>;
/** Has the user fill in a form, which is made from a JSON Schema or a zod schema. */
export function ask<const S extends Schema>(question: string, options: AskOptions & { schema: S }): Promise<Infer<S>>;
/**
 * Asks the user, and waits for the answer, over restarts too. For a typed answer, pass `choices` or a `schema`.
 *
 * @example
 * const title = await ask('What should the release be called?');
 */
export function ask(question: string, options?: AskOptions): Promise<string>;
export async function ask(
  question: string,
  options?: AskOptions & { choices?: readonly string[]; schema?: Schema },
): Promise<unknown> {
  checkArgument('ask', 'the question', question, 'text');
  const settings = checkOptions('ask', options, { choices: 'texts', schema: 'any', details: 'any', ...WAIT_OPTIONS });
  const { choices, details, timeoutMs, signal } = settings;
  const schema = choices
    ? { type: 'string', enum: listChoices('ask', settings).map(({ name }) => name) }
    : (toJsonSchema('ask', settings.schema) ?? { type: 'string' });
  const args = { kind: 'input', prompt: question, schema, details, timeoutMs: wholeMs(timeoutMs) };
  const answer = await perform({ of: ['ask'], given: [question, options], name: 'ask', args, signal });
  return refine(settings.schema, answer, 'invalid_input');
}

/**
 * Asks the user for a yes or a no, and waits for it, over restarts too. `details` is shown beneath the question.
 *
 * @example
 * if (!(await approve('Send this reply?', draft))) return 'Nothing was sent.';
 */
export async function approve(question: string, details?: unknown, options?: WaitOptions): Promise<boolean> {
  checkArgument('approve', 'the question', question, 'text');
  checkArgument('approve', 'the details', details, 'any');
  const { timeoutMs, signal } = checkOptions('approve', options, WAIT_OPTIONS);
  const args = { kind: 'approval', prompt: question, details, timeoutMs: wholeMs(timeoutMs) };
  const read = ({ approved }: { approved: boolean }): boolean => approved;
  return perform({ of: ['approve'], given: [question, details, options], name: 'ask', args, signal, read });
}
