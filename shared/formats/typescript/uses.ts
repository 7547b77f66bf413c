// Where the code reaches for our libraries and for globals, under whatever names.
import type { Node } from '@babel/types';
import { LIBRARIES, usageOf } from './checks/imports';
import { isOfType } from './imports';
import type { Meaning } from './meanings';
import type { Module } from './project';
import type { Reading } from './reading';
import { isAssertion, nameIn } from './syntax/nodes';
import { closest, type Visit } from './syntax/walk';

export interface Use {
  /** The library, or nothing for a global. */
  from?: string;
  name: string;
  node: Node;
  parent: Node;
  /** Whether the name stands here itself, and not a variable that was given its value. */
  isWritten: boolean;
  /** `named` gives it another name, which is followed. What is `handed on`, alone or `with its module`, is not. */
  how: 'called' | 'named' | 'handed on' | 'with its module';
  /** The arguments, when it is called. */
  args: Node[];
}

const isMember = (node: Node): node is Node & { object: Node } => /^(Optional)?MemberExpression$/.test(node.type);

export function usesIn(reading: Reading, module: Module): Use[] {
  const values = module.references.filter(({ isValue }) => isValue);
  const others = module.visits.filter(({ node }) => isMember(node) || node.type === 'ImportExpression');
  return [...[...values, ...others].flatMap((visit) => usesAt(reading, visit)), ...importedBy(reading, module)];
}

/** Importing a function is enough to count. */
function importedBy({ meanings }: Reading, module: Module): Use[] {
  return module.statements.flatMap((parent) => {
    if (parent.type !== 'ImportDeclaration' || isOfType(parent)) return [];
    return parent.specifiers.flatMap((node): Use[] => {
      const named = usageOf(module, node) === 'none' ? nameOf(meanings.of(node)) : undefined;
      return named ? [{ ...named, node, parent, isWritten: false, how: 'named', args: [] }] : [];
    });
  });
}

function nameOf(meaning: Meaning): Pick<Use, 'from' | 'name'> | undefined {
  const [name, deeper] = 'path' in meaning ? meaning.path : [];
  if (name === undefined || deeper !== undefined) return undefined;
  if (meaning.kind !== 'external') return { name };
  return LIBRARIES.has(meaning.specifier) ? { from: meaning.specifier, name } : undefined;
}

function usesAt(reading: Reading, visit: Visit): Use[] {
  const { node } = visit;
  const meaning = reading.meanings.of(node);
  const isSeenThrough = (outer: Node): boolean =>
    isAssertion(outer) || (outer.type === 'AwaitExpression' && node.type === 'ImportExpression');
  const { parent: outer, key } = closest(visit, (at) => !at.parent || !isSeenThrough(at.parent.node)) ?? visit;
  const parent = outer?.node ?? node;
  const isCalled = key === 'callee' && 'arguments' in parent;
  const how = isCalled ? 'called' : staysInSight(reading, parent, key) ? 'named' : 'handed on';
  const named = nameOf(meaning);
  if (named) {
    const isWritten = node.type !== 'Identifier' || node.name === named.name;
    return [{ ...named, node, parent, isWritten, how, args: isCalled ? parent.arguments : [] }];
  }
  // One member of a module is a use of its own. Anything else may take them all.
  const isPromised = node.type === 'ImportExpression' && visit.parent?.node.type !== 'AwaitExpression';
  const takesOne = isMember(parent) && key === 'object' && reading.meanings.of(parent).kind !== 'unknown';
  if (!isPromised && (how === 'named' || takesOne)) return [];
  return exportsOf(reading, meaning).map((one) => ({
    ...one,
    node,
    parent,
    isWritten: false,
    how: 'with its module',
    args: [],
  }));
}

function staysInSight({ project }: Reading, parent: Node, key: string | undefined): boolean {
  if (parent.type !== 'VariableDeclarator') return parent.type.startsWith('Export');
  const { id } = parent;
  if (key !== 'init' || project.placeOf(id).module.isReassigned(id)) return false;
  return id.type !== 'ObjectPattern' || id.properties.every((part) => part.type === 'ObjectProperty' && !part.computed);
}

/** All of our libraries that a whole module gives access to. */
function exportsOf({ project, meanings }: Reading, whole: Meaning): Pick<Use, 'from' | 'name'>[] {
  if (whole.kind !== 'module' && (whole.kind !== 'external' || whole.path.length > 0)) return [];
  const statements = whole.kind === 'module' ? whole.module.statements : [];
  const aliases = statements.flatMap((one) => (one.type === 'ExportNamedDeclaration' ? one.specifiers : []));
  const names = new Set([...[...LIBRARIES.values()].flat(), ...aliases.map(({ exported }) => nameIn(exported))]);
  project.spend(names.size * 10 + statements.length);
  return [...names]
    .flatMap((name) => nameOf(meanings.member(whole, name)) ?? [])
    .filter(({ from = '', name }) => LIBRARIES.get(from)?.includes(name));
}

/** One of the options that a library function takes as its second argument. */
export function optionOf({ meanings }: Reading, { how, args }: Use, name: string): Meaning {
  if (how !== 'called' || args.some(({ type }) => type === 'SpreadElement')) return { kind: 'unknown' };
  return args[1] ? meanings.member(meanings.of(args[1]), name) : { kind: 'absent' };
}
