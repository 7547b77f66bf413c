import { Failure, isFailure } from '../failure';
import { type Json, type JsonSchema, nestsDeeperThan, parseComputedJson } from '../json';
import { LIMITS } from '../limits';
import type { Place } from '../run-context';
import { describeIssues, schemaIssues } from '../schema';
import { type ModelMessage, type ModelReply, within } from './request';

export type Reading<Value> = { value: Value } | { problem: string };

/** Turns a reply into a value, or says what is wrong with it in words that the model can act on. */
export type Reader<Value> = (text: string) => Reading<Value>;

/** Nothing when the text is not JSON at all. */
function readJson(text: string): Reading<Json> | undefined {
  try {
    return { value: parseComputedJson(text) };
  } catch (error) {
    return isFailure(error) ? { problem: error.message } : undefined;
  }
}

function between(text: string, open: string, close: string): string {
  return text.slice(text.indexOf(open), text.lastIndexOf(close) + 1);
}

/** Models wrap JSON in fences and prose, so the whole text is only the first place to look. */
function jsonCandidates(text: string): Reading<Json>[] {
  const whole = readJson(text);
  if (whole !== undefined) return [whole];
  const fenced = text.split('```').flatMap((part, index) => (index % 2 === 1 ? [part.replace(/^json/i, '')] : []));
  return [...fenced, between(text, '{', '}'), between(text, '[', ']')]
    .map(readJson)
    .filter((reading) => reading !== undefined);
}

/** `Value` is the type that the schema guarantees. */
export function schemaReader<Value extends Json = Json>(schema: JsonSchema): Reader<Value> {
  return (text) => {
    const problems: string[] = [];
    for (const candidate of jsonCandidates(text)) {
      if ('problem' in candidate) return candidate;
      const { value } = candidate;
      if (nestsDeeperThan(value, LIMITS.nesting)) return { problem: `It nests more than ${LIMITS.nesting} deep.` };
      const issues = schemaIssues(schema, value);
      if (issues.length === 0) return { value: value as Value };
      problems.push(describeIssues(issues));
    }
    return { problem: problems[0] ?? 'It is not JSON.' };
  };
}

export interface Repair<Value> {
  /** Adds messages to the conversation that led to `reply`, and gets the next one. */
  ask(place: Place, more: ModelMessage[]): Promise<ModelReply>;
  reply: ModelReply;
  read: Reader<Value>;
  attempts?: number;
}

/** Reads a reply. When that fails, shows the model what was wrong and asks again: once, unless told otherwise. */
export async function readOrRepair<Value>(
  place: Place,
  { ask, reply, read, attempts = 1 }: Repair<Value>,
): Promise<Value> {
  for (let attempt = 1, latest = reply; ; attempt++) {
    const reading = read(latest.conclusion ?? latest.text);
    if ('value' in reading) return reading.value;
    const problem = latest.truncated ? "It was cut off at the model's output limit." : reading.problem;
    if (attempt > attempts) {
      throw new Failure('invalid_output', `The model's reply does not have the shape asked for. ${problem}`, {
        trace: latest.text,
      });
    }
    latest = await ask(within(place, `repair-${attempt}`, 'Repair the reply'), correction(latest.text, problem));
  }
}

function correction(text: string, problem: string): ModelMessage[] {
  return [
    { role: 'assistant', text: text || '(no reply)' },
    { role: 'user', content: `That reply cannot be used. ${problem} Reply again, with only the corrected answer.` },
  ];
}
