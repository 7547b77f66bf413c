import { asText, isJsonObject, type Json } from '../../../json';
import type { Agent } from '../syntax/tree';
import { tryJson, unfence } from '../values';
import type { State } from './state';

export const DEFAULT_TEMPERATURE = 0.7;

const LABELLED_LINE = /^(?:[-*]\s*)?["']?([A-Za-z_][\w-]*)["']?\s*[:=](.+)$/s;

export function systemMessage({ instructions, outputs }: Agent): string {
  if (outputs.length < 2) return instructions;
  const fields = outputs.map((name) => `"${name}"`).join(', ');
  return `${instructions}\n\nAnswer with nothing but one JSON object that has exactly these fields: ${fields}.`;
}

export function userMessage({ inputs }: Agent, state: State): string {
  if (inputs.length === 0) return asText(Object.fromEntries([...state].filter(([, value]) => value !== null)));
  const lines = inputs.flatMap((name) => {
    const value = state.get(name) ?? null;
    return value === null ? [] : `${name}: ${asText(value)}`;
  });
  return lines.join('\n') || 'There is no input.';
}

/** What a reply gives for each output, before it is converted to the variable's type. */
export function readReply({ outputs }: Agent, reply: string): [name: string, value: Json][] {
  const [first] = outputs;
  if (first === undefined) return [];
  const raw = reply.trim();
  const clean = unfence(raw);
  const json = outputs.length === 1 ? clean : clean.slice(clean.indexOf('{'), clean.lastIndexOf('}') + 1);
  let found = members(tryJson(json), outputs);
  if (found.length === 0 && outputs.length > 1) found = labelledLines(clean, outputs);
  return found.length > 0 ? found : [[first, raw]];
}

function members(object: Json | undefined, names: string[]): [string, Json][] {
  if (!isJsonObject(object)) return [];
  return names.filter((name) => Object.hasOwn(object, name)).map((name) => [name, object[name] ?? null]);
}

function labelledLines(text: string, names: string[]): [string, Json][] {
  const values = new Map<string, Json>();
  for (const line of text.split('\n').reverse()) {
    const [, label, written] = LABELLED_LINE.exec(line.trim()) ?? [];
    if (label === undefined || written === undefined) continue;
    // Other values stay text until their type is known, so that a string keeps `1.10` and `007` as written.
    const value = tryJson(written);
    values.set(label.toLowerCase(), typeof value === 'string' || value === null ? value : written.trim());
  }
  return names.flatMap((name): [string, Json][] => {
    const value = values.get(name.toLowerCase());
    return value === undefined ? [] : [[name, value]];
  });
}
