// Which declaration a name means, within one file.
import type { Identifier, Node } from '@babel/types';
import { identifiersIn, isAssertion, isFunction } from './nodes';
import { closest, type Visit } from './walk';

/** A value and a type may share a name. */
export type Space = 'value' | 'type';

export type Reference = Visit & { node: Identifier; isValue: boolean };

export interface Scopes {
  /** Every use of a name, in a value or in a type. */
  references: Reference[];
  /** A variable or a parameter is declared by its identifier. An interface may have several declarations. */
  lookUp(name: string, from: Visit, space: Space): Node[];
  usesOf(declaration: Node): Reference[];
  isReassigned(declaration: Node): boolean;
}

const BLOCKS = /^(Program|BlockStatement|StaticBlock|TSModuleBlock|SwitchStatement|For(In|Of)?Statement)$/;

export function scopesOf(visits: Visit[]): Scopes {
  const tables = new Map<Node, Map<string, Node[]>>();
  const binders = new Set<Node>();

  function declare(scope: Visit | undefined, id: Node | null | undefined, spaces: Space[], declaration?: Node): void {
    if (!scope) return;
    const table = tables.get(scope.node) ?? new Map<string, Node[]>();
    tables.set(scope.node, table);
    for (const identifier of identifiersIn(id)) {
      binders.add(identifier);
      for (const key of spaces.map((space) => `${space} ${identifier.name}`)) {
        table.set(key, [...(table.get(key) ?? []), declaration ?? identifier]);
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
    const inScope = (visit?: Visit) => visit && tables.get(visit.node)?.get(`${space} ${name}`);
    return inScope(closest(from, (visit) => inScope(visit) !== undefined)) ?? [];
  }

  for (const visit of visits) declareAt(visit);
  const inTypes = new Set<Visit | undefined>();
  for (const visit of visits) if (inTypes.has(visit.parent) || startsType(visit)) inTypes.add(visit);
  const references = visits
    .filter((visit) => visit.node.type === 'Identifier' && !binders.has(visit.node) && !isLabel(visit))
    .map((visit) => ({ ...visit, node: visit.node as Identifier, isValue: !inTypes.has(visit) }));
  const reassigned = new Set(
    visits.flatMap((visit) => identifiersIn(targetOf(visit.node)).flatMap(({ name }) => lookUp(name, visit, 'value'))),
  );
  const uses = new Map<Node, Reference[]>();
  for (const reference of references) {
    // `typeof name` is a type that speaks of a value. An import is in both spaces, so it is found either way.
    for (const declaration of lookUp(reference.node.name, reference, 'value')) {
      (uses.get(declaration) ?? uses.set(declaration, []).get(declaration))?.push(reference);
    }
  }
  return {
    references,
    lookUp,
    usesOf: (declaration) => uses.get(declaration) ?? [],
    isReassigned: (declaration) => reassigned.has(declaration),
  };
}

function targetOf(node: Node): Node | undefined {
  if (node.type === 'UpdateExpression') return node.argument;
  return node.type === 'AssignmentExpression' ? node.left : undefined;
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
