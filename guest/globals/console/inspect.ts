// Shows a value to a person, much as Node does.

import { framesOf } from '../../core';
import { SHOWN, tagOf } from '../conventions';

const LINE_WIDTH = 80;
const MOST_ITEMS = 100;
const DEFAULT_DEPTH = 4;

type Show = (member: unknown) => string;

function quote(text: string): string {
  const json = JSON.stringify(text);
  return text.includes("'") ? json : `'${json.slice(1, -1).replaceAll('\\"', '"')}'`;
}

function showPrimitive(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'bigint') return `${value}n`;
  return Object.is(value, -0) ? '-0' : String(value);
}

/** The text of an object that is shown without its members. */
function showWhole(value: object): string | undefined {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'Invalid Date' : value.toISOString();
  if (value instanceof RegExp) return String(value);
  if (typeof value === 'function') return value.name ? `[Function: ${value.name}]` : '[Function (anonymous)]';
  if (value instanceof ArrayBuffer) return `ArrayBuffer { byteLength: ${value.byteLength} }`;
  const kind = tagOf(value);
  if (kind === 'Promise') return 'Promise { <await it to see its value> }';
  return /^(Boolean|Number|String|BigInt)$/.test(kind) ? `[${kind}: ${showPrimitive(value.valueOf())}]` : undefined;
}

function showItems<Item>(items: Iterable<Item>, count: number, show: (item: Item) => string): string[] {
  const shown: string[] = [];
  for (const item of items) {
    if (shown.length === MOST_ITEMS) return [...shown, `... ${count - MOST_ITEMS} more`];
    shown.push(show(item));
  }
  return shown;
}

/** Runs no getter, since printing must change nothing. */
function showProperties(value: object, keys: string[], show: Show): string[] {
  return keys.map((key) => {
    const { get, value: member } = Object.getOwnPropertyDescriptor(value, key) ?? {};
    return `${/^[a-z_$][\w$]*$/i.test(key) ? key : quote(key)}: ${get ? '[Getter]' : show(member)}`;
  });
}

/** On one line if they fit. Otherwise on a line each, though short items of a list share lines. */
function enclose(opening: string, members: string[], closing: string, depth: number): string {
  if (members.length === 0) return `${opening}${closing}`;
  const width = LINE_WIDTH - 2 * depth;
  const line = `${opening} ${members.join(', ')} ${closing}`;
  if (line.length <= width && !line.includes('\n')) return line;
  const sharesLines = closing === ']' && members.every((member) => member.length <= 16);
  const lines: string[] = [];
  for (const member of members) {
    const last = lines.at(-1);
    if (sharesLines && last && last.length + member.length + 5 <= width) lines.push(`${lines.pop()}, ${member}`);
    else lines.push(member);
  }
  return `${opening}\n  ${lines.join(',\n').replaceAll('\n', '\n  ')}\n${closing}`;
}

function showObject(value: object, name: string, show: Show, depth: number): string {
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) {
    const list = value as unknown[];
    return enclose(
      name === 'Array' ? '[' : `${name}(${list.length}) [`,
      showItems(list, list.length, show),
      ']',
      depth,
    );
  }
  if (value instanceof Map) {
    const pairs = showItems(value, value.size, ([key, member]) => `${show(key)} => ${show(member)}`);
    return enclose(`${name}(${value.size}) {`, pairs, '}', depth);
  }
  if (value instanceof Set) return enclose(`${name}(${value.size}) {`, showItems(value, value.size, show), '}', depth);
  if (!(value instanceof Error)) {
    return enclose(name === 'Object' ? '{' : `${name} {`, showProperties(value, Object.keys(value), show), '}', depth);
  }
  const keys = Object.getOwnPropertyNames(value).filter(
    (key) =>
      !/^(name|message|stack|fileName|lineNumber|columnNumber)$/.test(key) && Reflect.get(value, key) !== undefined,
  );
  const head = [`${value.name}: ${value.message}`, framesOf(value)].filter(Boolean).join('\n');
  return keys.length > 0 ? enclose(`${head} {`, showProperties(value, keys, show), '}', depth) : head;
}

export function inspect(value: unknown, mostDepth = DEFAULT_DEPTH, around: object[] = []): string {
  if (value === null || (typeof value !== 'object' && typeof value !== 'function')) return showPrimitive(value);
  if (around.includes(value)) return '[Circular]';
  const whole = showWhole(value);
  if (whole) return whole;
  const name: string = Object.getPrototypeOf(value)?.constructor?.name || 'Object';
  if (around.length > mostDepth) return `[${name}]`;
  if (SHOWN in value) return `${tagOf(value)} ${inspect((value[SHOWN] as () => unknown)(), mostDepth, around)}`;
  return showObject(value, name, (member) => inspect(member, mostDepth, [...around, value]), around.length);
}
