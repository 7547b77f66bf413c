// The types that input can have. Their parts are read on demand, so a type may hold itself, and `Pick` may take the
// readable fields of one that has others.
import type { Node } from '@babel/types';
import type { Doc } from '../syntax/comments';

export type Lazy = () => Type;

export type Field = { type: Lazy; optional: boolean; doc?: Doc };

export type Literal = {
  kind: 'literal';
  value: string | number | bigint | boolean;
  isBigInt?: boolean;
  title?: string;
};

export type Type = { doc?: Doc } & (
  | { kind: 'number' | 'boolean' | 'bigint' | 'date' | 'null' | 'undefined' | 'unknown' }
  | { kind: 'string'; pattern?: string }
  | Literal
  /** With no members, `never`. */
  | { kind: 'union'; members: Type[] }
  /** A list or a tuple: some fixed items, then any number of the rest. */
  | { kind: 'array'; items: Field[]; rest?: Lazy }
  | { kind: 'object'; fields: Map<string, Field>; rest?: Lazy }
  | { kind: 'function'; parameters: (Lazy | undefined)[]; at: Node }
);

export type TypeOf<Kind extends Type['kind']> = Extract<Type, { kind: Kind }>;

/** A type that cannot be read, or that no input can have. */
export class Unreadable extends Error {
  readonly at: Node;
  readonly code: string;

  constructor(at: Node, message: string, code = 'unreadable_type') {
    super(message);
    this.at = at;
    this.code = code;
  }
}

export function lazily(read: Lazy): Lazy {
  let type: Type | undefined;
  return () => (type ??= read());
}

export const literal = (value: Literal['value']): Literal => ({ kind: 'literal', value });

export const listOf = (rest: Lazy): Type => ({ kind: 'array', items: [], rest });

export const membersOf = (type: Type): Type[] => (type.kind === 'union' ? type.members : [type]);

export function union(types: Type[]): Type {
  const distinct = new Map(types.flatMap(membersOf).map((type) => [identityOf(type), type]));
  const members = [...distinct.values()];
  return members.length === 1 && members[0] ? members[0] : { kind: 'union', members };
}

function identityOf(type: Type): unknown {
  if (type.kind === 'literal') return `${typeof type.value} ${type.value}`;
  return Object.keys(type).length === 1 ? type.kind : type;
}

export const without = (type: Type, ...kinds: Type['kind'][]): Type =>
  membersOf(type).some(({ kind }) => kinds.includes(kind))
    ? union(membersOf(type).filter(({ kind }) => !kinds.includes(kind)))
    : type;

/** `string` for `'a'`, and any other type's own kind. */
export function baseOf(type: Type): Type['kind'] {
  if (type.kind !== 'literal') return type.kind;
  return type.isBigInt ? 'bigint' : (typeof type.value as 'string' | 'number' | 'boolean');
}
