// What TypeScript's operators do to types. `at` is where each is written.
import type { Node } from '@babel/types';
import {
  baseOf,
  casesOf,
  type Field,
  identityOf,
  type Lazy,
  lazily,
  literal,
  membersOf,
  type Type,
  type TypeOf,
  Unreadable,
  union,
} from './type';

const NEVER = union([]);

export const SEVERAL_KINDS_OF_KEYS = 'Several kinds of keys cannot be read. Keep one, such as [key: string].';

/** Multiplying unions out grows quickly. */
const MOST_COMBINATIONS = 10_000;
const LONGEST_TEXT = 2_000;

function pairs(at: Node, a: Type, b: Type): [Type, Type][] {
  if (membersOf(a).length * membersOf(b).length > MOST_COMBINATIONS) {
    throw new Unreadable(at, `This type has more than ${MOST_COMBINATIONS} combinations. Simplify it.`);
  }
  return membersOf(a).flatMap((left) => membersOf(b).map((right): [Type, Type] => [left, right]));
}

export const intersect = (at: Node, a: Type, b: Type): Type =>
  union(pairs(at, a, b).map(([left, right]) => intersectMembers(at, left, right)));

function intersectMembers(at: Node, a: Type, b: Type): Type {
  if (a.kind === 'unknown' || a === b) return b;
  if (b.kind === 'unknown') return a;
  if (a.kind === 'object' && b.kind === 'object') return intersectObjects(at, a, b);
  // `string & { __brand: 'Id' }` is a string when the program runs.
  if (a.kind === 'object') return intersectMembers(at, b, a);
  if (b.kind === 'object' && a.kind !== 'array') return a.kind === 'null' || a.kind === 'undefined' ? NEVER : a;
  if (a.kind === 'array' || b.kind === 'array') {
    throw new Unreadable(at, 'An intersection with a list cannot be read. Write the list type itself.');
  }
  if (isWithin(at, a, b)) return a;
  return isWithin(at, b, a) ? b : NEVER;
}

function intersectObjects(at: Node, a: TypeOf<'object'>, b: TypeOf<'object'>): Type {
  const both = (one: Lazy, other: Lazy): Lazy => lazily(() => intersect(at, one(), other()));
  const fields = new Map(a.fields);
  for (const [name, field] of b.fields) {
    const earlier = fields.get(name);
    const optional = field.optional && (earlier?.optional ?? true);
    const type = earlier ? both(earlier.type, field.type) : field.type;
    fields.set(name, { type, optional, doc: field.doc ?? earlier?.doc });
  }
  if (!a.rest || !b.rest) return { ...(a.rest ? a : b), doc: undefined, fields };
  if (a.restKeys || b.restKeys) throw new Unreadable(at, SEVERAL_KINDS_OF_KEYS);
  return { kind: 'object', fields, rest: both(a.rest, b.rest) };
}

/** Whether every value of `type` is one of `wider`. Objects are compared by their fields, as `Extract` needs. */
export function isWithin(at: Node, type: Type, wider: Type, depth = 0): boolean {
  if (type === wider || wider.kind === 'unknown') return true;
  if (type.kind === 'union' || (type.kind === 'boolean' && wider.kind === 'union'))
    return casesOf(type).every((member) => isWithin(at, member, wider, depth));
  if (wider.kind === 'union') return wider.members.some((member) => isWithin(at, type, member, depth));
  if (wider.kind === 'literal')
    return type.kind === 'literal' && type.value === wider.value && baseOf(type) === baseOf(wider);
  if (wider.kind === 'string' && wider.pattern !== undefined && type.kind === 'literal') {
    // With more than one gap or with choices, a match can take very long.
    if (/\(\?:|\*.*\*/s.test(wider.pattern)) throw tooInvolved(at);
    return typeof type.value === 'string' && new RegExp(wider.pattern, 'u').test(type.value);
  }
  if (wider.kind === 'object' && type.kind === 'object' && !wider.rest && depth < 4) {
    return [...wider.fields].every(([name, wanted]) => {
      const field = type.fields.get(name);
      if (!field) return wanted.optional;
      return (wanted.optional || !field.optional) && isWithin(at, field.type(), wanted.type(), depth + 1);
    });
  }
  if (type.kind === 'null' || type.kind === 'undefined') return type.kind === wider.kind;
  if (wider.kind === 'array' && type.kind === 'array' && wider.rest && wider.items.length === 0 && depth < 4) {
    const items = [...type.items.map((item) => item.type), ...(type.rest ? [type.rest] : [])];
    return isWithin(at, union(items.map((item) => item())), wider.rest(), depth + 1);
  }
  if (wider.kind === 'object' && type.kind !== 'object') {
    if (wider.fields.size === 0 && !wider.rest) return true;
    if (wider.rest || [...wider.fields].every(([name, { optional }]) => optional || name === 'length'))
      throw tooInvolved(at);
  }
  if (baseOf(type) !== wider.kind) return false;
  if (wider.kind === 'string')
    return wider.pattern === undefined || (type.kind === 'string' && type.pattern === wider.pattern);
  if (wider.kind !== 'array' && wider.kind !== 'object') return true;
  throw tooInvolved(at);
}

const tooInvolved = (at: Node) => new Unreadable(at, 'These types are too involved to compare. Write the result out.');

/** The members of a union that are within another type, or those that are not. */
export function keep(at: Node, type: Type, other: Type, within: boolean): Type {
  const listed = new Set(casesOf(other).map(identityOf));
  const wider = membersOf(other).filter(({ kind }) => kind !== 'literal');
  if (membersOf(type).length * wider.length > MOST_COMBINATIONS) throw tooInvolved(at);
  const isIn = (member: Type): boolean =>
    listed.has(identityOf(member)) || wider.some((one) => isWithin(at, member, one));
  return union(casesOf(type).filter((member) => isIn(member) === within));
}

export function asObject(at: Node, type: Type): TypeOf<'object'> {
  if (type.kind === 'object') return type;
  throw new Unreadable(at, 'This can only be read for a single object type. Write the fields out.');
}

export function keysOf(at: Node, type: Type): Type {
  const { fields, rest, restKeys } = asObject(at, type);
  if (rest && !restKeys) return { kind: 'string' };
  return union([...[...fields.keys()].map(literal), ...(restKeys ? [restKeys] : [])]);
}

/** The names that a union of literals gives. */
export function namesIn(at: Node, keys: Type): string[] {
  return membersOf(keys).map((key) => {
    if (key.kind === 'literal') return String(key.value);
    throw new Unreadable(at, "This can only be read for literals, such as 'a' | 'b'. Write its result out.");
  });
}

export function fieldOf(at: Node, { fields, rest }: TypeOf<'object'>, name: string): Field {
  const field = fields.get(name) ?? (rest && { type: rest, optional: false });
  if (!field) throw new Unreadable(at, `The type has no field "${name}".`);
  return field;
}

/** `owner[key]`. */
export function indexed(at: Node, owner: Type, key: Type): Type {
  const typeOf = ({ type, optional, doc }: Field): Type => {
    const own = doc ? { ...type(), doc } : type();
    return optional ? union([own, { kind: 'undefined' }]) : own;
  };
  return union(
    pairs(at, owner, key).flatMap(([one, index]) => {
      const rest = (one.kind === 'array' || one.kind === 'object') && one.rest ? [one.rest] : [];
      if (one.kind === 'array' && baseOf(index) === 'number') {
        const items = index.kind === 'literal' ? one.items.slice(Number(index.value)).slice(0, 1) : one.items;
        return [...items.map(typeOf), ...(index.kind === 'literal' && items[0] ? [] : rest.map((type) => type()))];
      }
      if (index.kind !== 'literal' && rest[0]) return rest[0]();
      return namesIn(at, index).map((name) => typeOf(fieldOf(at, asObject(at, one), name)));
    }),
  );
}

/** An object with a field for each literal key, and any others where the keys are `string` or `number`. */
export function mapKeys(at: Node, keys: Type, fieldFor: (key: Type) => Field): Type {
  const open = membersOf(keys).filter(({ kind }) => kind === 'string' || kind === 'number');
  const named = membersOf(keys).filter(({ kind }) => kind !== 'string' && kind !== 'number');
  const fields = new Map(named.map((key) => [namesIn(at, key).join(), fieldFor(key)]));
  if (open.length === 0) return { kind: 'object', fields };
  return { kind: 'object', fields, rest: fieldFor(union(open)).type, restKeys: limiting(union(open)) };
}

/** Nothing for keys that may be any text. */
export const limiting = (keys: Type): Type | undefined =>
  membersOf(keys).some((key) => key.kind === 'string' && key.pattern === undefined) ? undefined : keys;

export function joinItems(at: Node, ...lists: Field[][]): Field[] {
  if (lists.reduce((sum, { length }) => sum + length, 0) <= MOST_COMBINATIONS) return lists.flat();
  throw new Unreadable(at, `This list has more than ${MOST_COMBINATIONS} items. Simplify it.`);
}

/** A template literal type: every combination of literals, or else a pattern. */
export function joinTexts(at: Node, parts: Type[]): Type {
  if (parts.flatMap(casesOf).every(({ kind }) => kind === 'literal')) {
    const join = (a: Type, b: Type): Type =>
      union(pairs(at, a, b).map((pair) => literal(notTooLong(at, pair.flatMap((part) => namesIn(at, part)).join('')))));
    return parts.map((part) => union(casesOf(part))).reduce(join, literal(''));
  }
  const pattern = parts.map((part) => patternOf(at, part)).join('');
  return { kind: 'string', pattern: `^${notTooLong(at, pattern)}$` };
}

function notTooLong(at: Node, text: string): string {
  if (text.length <= LONGEST_TEXT) return text;
  throw new Unreadable(at, `This template is longer than ${LONGEST_TEXT} characters. Use string, with a @pattern.`);
}

/** The texts that its values are written as. */
export function patternOf(at: Node, type: Type): string {
  if (type.kind === 'union') return `(?:${type.members.map((member) => patternOf(at, member)).join('|')})`;
  if (type.kind === 'string') return type.pattern?.slice(1, -1) ?? '[\\s\\S]*';
  if (type.kind === 'number') return '-?\\d+(?:\\.\\d+)?';
  if (type.kind === 'bigint') return '-?\\d+';
  if (type.kind === 'boolean') return '(?:true|false)';
  return namesIn(at, type)
    .join('')
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
