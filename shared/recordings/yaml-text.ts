// JSON as YAML that reads well and diffs by line. The `yaml` package is not used for this, since its choices of style
// may change between versions, and it leaves spaces at the ends of lines, which editors and commit hooks remove.
import { isJsonObject, type Json, stringifyJson } from '../json';

const INDENT = '  ';
/** YAML allows a key of 1024 characters without a `?` before it. */
const LONGEST_KEY = 1000;

/** What nobody could see, or what would make the text around it read otherwise than it is. */
const UNSEEN = /[^\P{Cc}\n\t]|[\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/u;
const PLAIN = /^[\p{L}_$/][^\n\t]*$/u;
const NOT_PLAIN = /: | #|[:\s]$|^(true|false|null|yes|no|on|off)$/i;
/** A literal block cannot begin with a space, and would not keep these ends once an editor had tidied it. */
const NOT_LITERAL = /^\s|[^\S\n](\n|$)|\n\n$/;

export function yamlText(value: Json): string {
  return `${isNested(value) ? linesOf(value, '').join('\n') : scalar(value, INDENT)}\n`;
}

const entriesOf = (value: Json): [string, Json][] =>
  typeof value === 'object' && value !== null ? Object.entries(value).filter(([, each]) => each !== undefined) : [];

const isNested = (value: Json): boolean => entriesOf(value).length > 0;

function linesOf(value: Json, indent: string): string[] {
  const inner = indent + INDENT;
  return entriesOf(value).map(([key, member]) => {
    const below = isNested(member) ? linesOf(member, inner).join('\n') : undefined;
    if (!isJsonObject(value)) return `${indent}- ${below?.slice(inner.length) ?? scalar(member, inner)}`;
    const name = oneLine(key);
    const head = name.length > LONGEST_KEY ? `? ${name}\n${indent}` : name;
    return `${indent}${head}:${below === undefined ? ` ${scalar(member, inner)}` : `\n${below}`}`;
  });
}

function scalar(value: Json, indent: string): string {
  if (typeof value !== 'string') return stringifyJson(value);
  if (!/\n./s.test(value)) return oneLine(value);
  if (UNSEEN.test(value) || NOT_LITERAL.test(value)) {
    const lines = value.split(/(?<=\n)/).map((line) => escaped(line).replace(/^[^\S\n]/, unicodeEscape));
    return `"${lines.join(`\\\n${indent}`)}"`;
  }
  const lines = value.replace(/\n$/, '').split('\n');
  return [value.endsWith('\n') ? '|' : '|-', ...lines.map((line) => line && indent + line)].join('\n');
}

function oneLine(text: string): string {
  if (UNSEEN.test(text) || /[\n\t]/.test(text)) return `"${escaped(text)}"`;
  if (PLAIN.test(text) && !NOT_PLAIN.test(text)) return text;
  return /["\\]/.test(text) ? `'${text.replaceAll("'", "''")}'` : `"${text}"`;
}

const unicodeEscape = (character: string): string =>
  character === ' ' ? '\\ ' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

const escaped = (text: string): string =>
  JSON.stringify(text).slice(1, -1).replace(new RegExp(UNSEEN, 'gu'), unicodeEscape);
