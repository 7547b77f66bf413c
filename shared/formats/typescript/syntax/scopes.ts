// Which declaration a name means, within one file.
import type { Identifier, Node } from '@babel/types';
import { identifiersIn, isAssertion, isFunction, nameIn, withoutAssertions } from './nodes';
import { closest, type Visit } from './walk';

/** A value and a type may share a name. */
export type Space = 'value' | 'type';

export type Reference = Visit & { node: Identifier; isValue: boolean };

export interface Scopes {
  /** Every use of a name, in a value or in a type. */
  references: Reference[];
  /** A variable or a parameter is declared by its identifier. An interface may have several declarations. */
  lookUp(name: string, from: Visit, space: Space): Node[];
  /** The same, without looking further out. */
  declaredIn(scope: Node, name: string, space: Space): Node[];
  usesOf(declaration: Node): Reference[];
  isReassigned(declaration: Node): boolean;
  /** Whether this member of a written object is assigned to, through the variable that holds the object. */
  isChanged(object: Node, member: string): boolean;
}

const BLOCKS = /^(Program|BlockStatement|StaticBlock|TSModuleBlock|SwitchStatement|For(In|Of)?Statement)$/;

export function scopesOf(visits: Visit[]): Scopes {
  const tables = new Map<Node, Map<string, Node[]>>();
  const binders = new Set<Node>();
  /** What each variable starts with. */
  const values = new Map<Node | undefined, Node>();

  function tableOf({ node }: Visit): Map<string, Node[]> {
    const table = tables.get(node) ?? new Map<string, Node[]>();
    tables.set(node, table);
    return table;
  }

  function declare(scope: Visit | undefined, id: Node | null | undefined, spaces: Space[], declaration?: Node): void {
    if (!scope) return;
    for (const identifier of identifiersIn(id)) {
      binders.add(identifier);
      for (const key of spaces.map((space) => `${space} ${identifier.name}`)) {
        append(tableOf(scope), key, declaration ?? identifier);
      }
    }
  }

  function declareAt(visit: Visit): void {
    const { node, parent } = visit;
    const block = () => closest(parent, (outer) => BLOCKS.test(outer.node.type));
    if (isFunction(node)) for (const parameter of node.params) declare(visit, parameter, ['value']);
    switch (node.type) {
      case 'VariableDeclaration': {
        const scope = node.kind === 'var' ? closest(parent, (up) => isFunction(up.node) || !up.parent) : block();
        // `declare const process` only quiets the type checker.
        for (const { id } of node.declarations) declare(scope, id, node.declare ? [] : ['value']);
        break;
      }
      case 'VariableDeclarator':
        if (node.init) values.set(node.id, withoutAssertions(node.init));
        break;
      case 'FunctionDeclaration':
        declare(block(), node.id, ['value'], node);
        break;
      case 'FunctionExpression':
      case 'ClassExpression':
        declare(visit, node.id, ['value'], node);
        break;
      case 'CatchClause':
        declare(visit, node.param, ['value']);
        break;
      case 'ClassDeclaration':
      case 'TSEnumDeclaration':
      case 'TSModuleDeclaration':
      case 'TSImportEqualsDeclaration':
        declare(block(), node.id, ['value', 'type'], node);
        break;
      case 'TSEnumMember':
        if (parent) append(tableOf(parent), `value ${nameIn(node.id)}`, node);
        break;
      case 'TSInterfaceDeclaration':
      case 'TSTypeAliasDeclaration':
        declare(block(), node.id, ['type'], node);
        break;
      case 'ImportSpecifier':
      case 'ImportDefaultSpecifier':
      case 'ImportNamespaceSpecifier':
        declare(block(), node.local, ['value', 'type'], node);
        break;
    }
  }

  function lookUp(name: string, from: Visit, space: Space): Node[] {
    const key = `${space} ${name}`;
    const inScope = (visit?: Visit) => visit && tables.get(visit.node)?.get(key);
    return inScope(closest(from, (visit) => inScope(visit) !== undefined)) ?? [];
  }

  for (const visit of visits) declareAt(visit);
  const inTypes = new Set<Visit | undefined>();
  for (const visit of visits) if (inTypes.has(visit.parent) || startsType(visit)) inTypes.add(visit);
  const references = visits
    .filter((visit) => visit.node.type === 'Identifier' && !binders.has(visit.node) && !isLabel(visit))
    .map((visit) => ({ ...visit, node: visit.node as Identifier, isValue: !inTypes.has(visit) }));
  const reassigned = new Set<Node>();
  /** For a written object, its members that are assigned to. Undefined stands for a computed one. */
  const changed = new Map<Node, (string | undefined)[]>();
  for (const visit of visits) {
    const target = targetOf(visit.node);
    for (const { name } of identifiersIn(target))
      for (const one of lookUp(name, visit, 'value').slice(-1)) reassigned.add(one);
    if (target?.type !== 'MemberExpression') continue;
    const value = values.get(lookUp(nameIn(withoutAssertions(target.object)) ?? '', visit, 'value')[0]);
    if (value) append(changed, value, target.computed ? undefined : nameIn(target.property));
  }
  // `var` may declare a name again.
  for (const [first, ...again] of [...tables.values()].flatMap((table) => [...table.values()])) {
    if (first?.type === 'Identifier') for (const twin of again) reassigned.add(twin);
  }
  const uses = new Map<Node, Reference[]>();
  for (const reference of references) {
    // `typeof name` is a type that speaks of a value. An import is in both spaces, so it is found either way.
    const [declaration] = lookUp(reference.node.name, reference, 'value');
    if (declaration) append(uses, declaration, reference);
  }
  return {
    references,
    lookUp,
    declaredIn: (scope, name, space) => tables.get(scope)?.get(`${space} ${name}`) ?? [],
    usesOf: (declaration) => uses.get(declaration) ?? [],
    isReassigned: (declaration) => reassigned.has(declaration),
    isChanged: (object, member) => !!changed.get(object)?.some((name) => name === undefined || name === member),
  };
}

/** What a node assigns to. */
export function targetOf(node: Node): Node | undefined {
  if (node.type === 'UpdateExpression') return withoutAssertions(node.argument);
  const assigns =
    node.type === 'AssignmentExpression' || node.type === 'ForOfStatement' || node.type === 'ForInStatement';
  return assigns ? withoutAssertions(node.left) : undefined;
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** Of TypeScript's own syntax, these leave something in the JavaScript. */
const RUNS = /^TS(Enum|Module|ParameterProperty|ExportAssignment|ImportEquals|ExternalModule)/;

function startsType({ node }: Visit): boolean {
  if (('declare' in node && node.declare) || ('exportKind' in node && node.exportKind === 'type')) return true;
  return node.type.startsWith('TS') && !RUNS.test(node.type) && !isAssertion(node);
}

/** An identifier that stands for nothing in scope, as the `b` of `a.b` or `{ b: 1 }`. */
function isLabel({ parent, key }: Visit): boolean {
  const owner = parent?.node;
  if (key === 'key' || key === 'property') return !(owner && 'computed' in owner && owner.computed);
  if (key === 'local') return parent?.parent?.node.type === 'ExportNamedDeclaration' && !!parent.parent.node.source;
  if (key === 'right') return owner?.type === 'TSQualifiedName';
  return ['id', 'label', 'meta', 'imported', 'exported', 'qualifier'].includes(key ?? '');
}
