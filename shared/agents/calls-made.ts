// A model's notes may leave anything out. What it must not do twice is therefore listed for it, from the calls themselves.
import { asText, isJsonObject, type Json, stringifyJson } from '../json';
import { toolDeclaration } from '../tools/declarations';
import { startOf } from './clip';
import type { ModelMessage } from './request';
import { sizeOfText } from './room';
import { SEARCH_NAME } from './tool-search';

const VALUE_CHARACTERS = 80;
const LINE_CHARACTERS = 300;

const abridge = (text: string, characters: number): string =>
  text.length > characters ? `${startOf(text, characters)}…` : text;

/** Each value is cut by itself, so that a long content does not hide the path beside it. */
function abridgeArguments(args: Json): string {
  const members = Object.entries(isJsonObject(args) ? args : {}).map(([name, value]) => {
    const text = asText(value);
    return [name, text.length > VALUE_CHARACTERS ? abridge(text, VALUE_CHARACTERS) : value];
  });
  return abridge(stringifyJson(Object.fromEntries(members)), LINE_CHARACTERS);
}

/** Nothing is known of a program's own functions, so they count as changing things. */
const mayChangeThings = (name: string): boolean => name !== SEARCH_NAME && !toolDeclaration(name)?.repeatable;

function callsIn(messages: ModelMessage[]): { name: string; outcome: string; args: Json }[] {
  return messages.flatMap((message, at) => {
    const next = messages[at + 1];
    if (message.role !== 'assistant' || next?.role !== 'tool') return [];
    return (message.toolCalls ?? []).flatMap(({ name, arguments: args }, index) =>
      mayChangeThings(name) ? { name, args, outcome: next.results[index]?.failed ? 'Failed' : 'Done' } : [],
    );
  });
}

/** A line for each call that may have changed something. Those that do not fit in `size`, the oldest, are counted. */
export function listCallsMade(messages: ModelMessage[], size: number): string {
  const calls = callsIn(messages);
  const lines: string[] = [];
  let left = size;
  for (const { name, outcome, args } of calls.toReversed()) {
    const line = `${outcome}: ${name} ${abridgeArguments(args)}`;
    left -= sizeOfText(line) + 1;
    if (left < 0) break;
    lines.unshift(line);
  }
  const counts = new Map<string, number>();
  for (const { name, outcome } of calls.slice(0, calls.length - lines.length)) {
    const kind = `${outcome} earlier: ${name}`;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return [...[...counts].map(([kind, count]) => `${kind} × ${count}`), ...lines].join('\n');
}
