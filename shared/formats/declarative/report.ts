// An output holds every step's result. A program may point at the parts that a person should read, as its report.
import { isJsonObject, type Json, stringifyJson, valueAt } from '../../json';
import type { RunContext } from '../../run-context';
import { type Path, type Problem, warning } from './problems';

const KEY = 'x-report';

const isPointers = (value: Json | undefined): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string' && /^(\/|$)/.test(item));

const settingOf = (owner: Json | undefined): Json | undefined => valueAt(owner ?? null, `/${KEY}`);

/** `owner` is the object that may have the key. */
export function reportPointers(owner: Json | undefined): string[] {
  const pointers = settingOf(owner);
  return isPointers(pointers) ? pointers : [];
}

export function reportProblems(owner: Json | undefined, path: Path): Problem[] {
  const pointers = settingOf(owner);
  if (pointers === undefined || isPointers(pointers)) return [];
  return [warning([...path, KEY], 'invalid-report', `${KEY} is ignored. Make it a list of JSON pointers.`)];
}

/** A pointer that finds nothing, as into a branch that was not taken, adds nothing. */
export const reportedParts = (value: Json | undefined, owner: Json | undefined): Json[] =>
  value === undefined ? [] : reportPointers(owner).flatMap((pointer) => asList(valueAt(value, pointer)));

const asList = (part: Json | undefined): Json[] => (part === undefined ? [] : [part]);

export async function noteReport(context: RunContext, parts: Json[]): Promise<void> {
  if (parts.length === 0) return;
  await context.note({ key: '#report', label: 'Report', topic: 'report' }, parts.map(asMarkdown).join('\n\n'));
}

/** Text is Markdown already. Anything else is data, and is shown as it is, an object member by member. */
function asMarkdown(part: Json): string {
  if (typeof part === 'string') return part.trim();
  if (!isJsonObject(part)) return fenced(part);
  return Object.entries(part)
    .map(([name, member]) => `### ${name}\n\n${member === '' ? 'None.' : fenced(member)}`)
    .join('\n\n');
}

function fenced(value: Json): string {
  const text = typeof value === 'string' ? value.trimEnd() : stringifyJson(value, 2);
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
