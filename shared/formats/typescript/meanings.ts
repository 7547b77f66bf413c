// Follows a name to what it stands for: through scopes, constants, members, imports and re-exports.
import type {
  ExportAllDeclaration,
  Node,
  ObjectExpression,
  ObjectMethod,
  ObjectProperty,
  Statement,
} from '@babel/types';
import { isRelative } from './modules';
import type { Module, Project } from './project';
import { identifiersIn, isAssertion, nameIn } from './syntax/nodes';
import { append, type Space } from './syntax/scopes';

export type Meaning =
  /** An expression or a declaration in the program's files. `merged` is every declaration of an interface. */
  | { kind: 'node'; node: Node; merged?: Node[] }
  /** One of those files, as `import * as` gives it. */
  | { kind: 'module'; module: Module }
  /** Part of a library or a package, or with an empty path all of it. */
  | { kind: 'external'; specifier: string; path: string[] }
  /** With an empty path, `globalThis`. */
  | { kind: 'global'; path: string[] }
  /** A member or an export that is certainly not there. */
  | { kind: 'absent' }
  /** Only running the program would tell. */
  | { kind: 'unknown' };

const ABSENT: Meaning = { kind: 'absent' };
const UNKNOWN: Meaning = { kind: 'unknown' };

const GLOBAL_OBJECT = ['globalThis', 'self'];

type Reach = 'values' | 'declarations';

export class Meanings {
  private readonly project: Project;
  private readonly reach: Reach;
  private readonly exports = new Map<Module, Exports>();
  private readonly known = { value: new Map<Node, Meaning>(), type: new Map<Node, Meaning>() };

  /** A name is followed to the value that it is given, or only to the `declarations` of a variable. */
  constructor(project: Project, reach: Reach = 'values') {
    this.project = project;
    this.reach = reach;
  }

  of(node: Node, space: Space = 'value'): Meaning {
    const known = this.known[space];
    const earlier = known.get(node);
    if (earlier) return earlier;
    // What is defined by itself meets this on its way round.
    known.set(node, UNKNOWN);
    const meaning = this.follow(node, space);
    known.set(node, meaning);
    return meaning;
  }

  /** The expression or declaration that a value comes down to. */
  nodeOf(node: Node): Node | undefined {
    const meaning = this.of(node);
    return meaning.kind === 'node' ? meaning.node : undefined;
  }

  /** What an expression may be: each side of a choice such as `a ? b : c`, and of each choice within those. */
  branchesOf(root: Node): Node[] {
    const reached = new Set([root]);
    for (const node of reached) for (const side of sidesOf(this.nodeOf(node))) reached.add(side);
    return [...reached].filter((node) => sidesOf(this.nodeOf(node)).length === 0);
  }

  member(owner: Meaning, name: string | undefined, space: Space = 'value'): Meaning {
    if (name === undefined) return UNKNOWN;
    if (owner.kind === 'module') return this.exported(owner.module, name, space);
    if (owner.kind === 'external' || owner.kind === 'global') return { ...owner, path: [...owner.path, name] };
    if (owner.kind !== 'node') return UNKNOWN;
    const { node, merged = [node] } = owner;
    if (node.type === 'ObjectExpression') return this.property(node, name);
    if (node.type === 'ArrayExpression') {
      this.project.spend(node.elements.length / 100);
      const item = node.elements.some((element) => element?.type === 'SpreadElement') ? null : node.elements[+name];
      return item ? this.of(item) : UNKNOWN;
    }
    const members = merged.flatMap((declaration) => this.inside(declaration, name, space));
    return members.length > 0 ? this.declared(members, space) : UNKNOWN;
  }

  /** What a file exports under a name. `seen` ends a circle of `export *`. */
  exported(module: Module, name: string, space: Space, seen = new Set<Module>()): Meaning {
    if (module.isBroken || this.exportsOf(module).isCommonJs) return UNKNOWN;
    if (seen.has(module)) return ABSENT;
    seen.add(module);
    const { byName, stars } = this.exportsOf(module);
    const named = byName.get(name) ?? [];
    this.project.spend(stars.length);
    // A name that is exported only as a type is not declared as a value, and the other way round.
    const isThere = (meaning: Meaning): boolean => meaning.kind !== 'absent' && !isGlobal(meaning, name);
    const own = named.map((node) => this.of(node, space)).find(isThere);
    if (own || name === 'default') return own ?? ABSENT;
    const starred = stars.map((statement) => {
      const whole = this.imported(statement, statement.source.value, space);
      return whole.kind === 'module' ? this.exported(whole.module, name, space, seen) : this.member(whole, name);
    });
    // A package may be said to have any name, so the program's own files are asked first.
    const found = starred.filter(({ kind }) => kind !== 'absent');
    return found.find(({ kind }) => kind !== 'external') ?? found[0] ?? ABSENT;
  }

  private exportsOf(module: Module): Exports {
    const exports = this.exports.get(module) ?? exportsOf(module);
    this.exports.set(module, exports);
    return exports;
  }

  imported(from: Node, specifier: string, space: Space): Meaning {
    if (!isRelative(specifier)) return { kind: 'external', specifier, path: [] };
    const file = this.project.resolve(from, specifier, space === 'type' ? 'types' : 'code');
    return file === undefined ? UNKNOWN : { kind: 'module', module: this.project.module(file) };
  }

  /** The name of a member, where it is written out or is a constant. */
  keyOf(key: Node, computed: boolean | null | undefined): string | undefined {
    const node = computed ? this.nodeOf(key) : key;
    if (node?.type === 'TSEnumMember') return node.initializer ? this.keyOf(node.initializer, true) : undefined;
    return computed && node?.type === 'Identifier' ? undefined : nameIn(node);
  }

  private follow(node: Node, space: Space): Meaning {
    const isPassed = isAssertion(node) || node.type === 'CallExpression';
    if (isPassed && this.reach === 'declarations') return { kind: 'node', node };
    if (isAssertion(node)) return this.of(node.expression);
    switch (node.type) {
      case 'Identifier':
        return this.named(node, node.name, space);
      case 'MemberExpression':
      case 'OptionalMemberExpression':
        return this.member(this.of(node.object), this.keyOf(node.property, node.computed));
      case 'TSQualifiedName':
        return this.member(this.of(node.left, space), node.right.name, space);
      case 'TSImportType':
        return this.imported(node, node.argument.value, space);
      case 'ImportExpression':
        return node.source.type === 'StringLiteral' ? this.imported(node, node.source.value, space) : UNKNOWN;
      case 'AwaitExpression':
        return node.argument.type === 'ImportExpression' ? this.of(node.argument) : UNKNOWN;
      case 'CallExpression': {
        const [frozen] = node.arguments;
        const freezes = isGlobal(this.of(node.callee), 'Object.freeze');
        return freezes && frozen ? this.of(frozen) : { kind: 'node', node };
      }
      case 'ImportNamespaceSpecifier':
      case 'ExportNamespaceSpecifier':
        return this.sourceOf(node, space) ?? UNKNOWN;
      case 'ImportDefaultSpecifier':
        return this.member(this.sourceOf(node, space) ?? UNKNOWN, 'default', space);
      case 'ImportSpecifier':
        return this.member(this.sourceOf(node, space) ?? UNKNOWN, nameIn(node.imported), space);
      case 'ExportSpecifier': {
        const source = this.sourceOf(node, space);
        return source ? this.member(source, nameIn(node.local), space) : this.of(node.local, space);
      }
      default:
        return { kind: 'node', node };
    }
  }

  private sourceOf(specifier: Node, space: Space): Meaning | undefined {
    const statement = this.project.parentOf(specifier);
    const source = statement && 'source' in statement ? nameIn(statement.source) : undefined;
    return source === undefined ? undefined : this.imported(specifier, source, space);
  }

  private named(at: Node, name: string, space: Space): Meaning {
    const { module, visit } = this.project.placeOf(at);
    const declarations = module.lookUp(name, visit, space);
    if (declarations.length > 0) return this.declared(declarations, space);
    return { kind: 'global', path: GLOBAL_OBJECT.includes(name) ? [] : [name] };
  }

  private declared(declarations: Node[], space: Space): Meaning {
    const node = declarations.at(-1) as Node;
    if (node.type.startsWith('Import')) return this.of(node, space);
    if (this.reach === 'declarations') return { kind: 'node', node, merged: declarations };
    if (this.project.placeOf(node).module.isReassigned(node)) return UNKNOWN;
    return node.type === 'Identifier' ? this.bound(node) : { kind: 'node', node, merged: declarations };
  }

  /** What a variable, or the part of a pattern that holds it, is given. */
  private bound(pattern: Node): Meaning {
    const parent = this.project.parentOf(pattern);
    if (parent?.type === 'VariableDeclarator') return parent.init ? this.of(parent.init) : UNKNOWN;
    if (parent?.type === 'ArrayPattern') {
      return this.member(this.bound(parent), String((parent.elements as unknown[]).indexOf(pattern)));
    }
    const outer = this.project.parentOf(parent);
    if (parent?.type !== 'ObjectProperty' || !outer) return UNKNOWN;
    return this.member(this.bound(outer), this.keyOf(parent.key, parent.computed));
  }

  /** The last one counts, so a spread or a key that cannot be read hides all before it. */
  private property(object: ObjectExpression, name: string, seen = new Set<Node>()): Meaning {
    if (seen.has(object)) return ABSENT;
    seen.add(object);
    this.project.spend(object.properties.length / 10);
    if (this.project.placeOf(object).module.isChanged(object, name)) return UNKNOWN;
    const inObject = (node?: Node): Meaning =>
      node?.type === 'ObjectExpression' ? this.property(node, name, seen) : UNKNOWN;
    const inSpread = (spread: Node): Meaning => {
      const found = this.branchesOf(spread).map((branch) => inObject(this.nodeOf(branch)));
      if (found.every(({ kind }) => kind === 'absent')) return ABSENT;
      return sidesOf(this.nodeOf(spread)).length > 0 ? UNKNOWN : (found[0] ?? UNKNOWN);
    };
    for (const property of object.properties.toReversed()) {
      const found = property.type === 'SpreadElement' ? inSpread(property.argument) : this.ifNamed(property, name);
      if (found.kind !== 'absent') return found;
    }
    return ABSENT;
  }

  private ifNamed(property: ObjectProperty | ObjectMethod, name: string): Meaning {
    const key = this.keyOf(property.key, property.computed);
    if (key !== name) return key === undefined ? UNKNOWN : ABSENT;
    return this.of(property.type === 'ObjectProperty' ? property.value : property);
  }

  /** The declarations of a name in an enum or a namespace. */
  private inside(declaration: Node, name: string, space: Space): Node[] {
    const scope = declaration.type === 'TSModuleDeclaration' ? declaration.body : declaration;
    if (scope?.type !== 'TSEnumDeclaration' && scope?.type !== 'TSModuleBlock') return [];
    return this.project.placeOf(scope).module.declaredIn(scope, name, scope === declaration ? 'value' : space);
  }
}

/** Of `a && b`, only `b` is of any use as a name, a tool or options. */
function sidesOf(choice: Node | undefined): Node[] {
  if (choice?.type === 'ConditionalExpression') return [choice.consequent, choice.alternate];
  if (choice?.type !== 'LogicalExpression') return [];
  return choice.operator === '&&' ? [choice.right] : [choice.left, choice.right];
}

export const isGlobal = (meaning: Meaning, dotted: string): boolean =>
  meaning.kind === 'global' && meaning.path.join('.') === dotted;

type Exports = { byName: Map<string | undefined, Node[]>; stars: ExportAllDeclaration[]; isCommonJs: boolean };

function exportsOf({ file, statements }: Module): Exports {
  const byName: Exports['byName'] = new Map();
  for (const [name, node] of statements.flatMap(exportsIn)) append(byName, name, node);
  return {
    byName,
    stars: statements.filter((statement) => statement.type === 'ExportAllDeclaration'),
    isCommonJs: /\.c?js$/.test(file) && !statements.some(({ type }) => /^(Import|Export)/.test(type)),
  };
}

/** What a statement exports under each name: a specifier, the name in a declaration, or an expression. */
export function exportsIn(statement: Statement): [name: string | undefined, node: Node][] {
  if (statement.type === 'ExportDefaultDeclaration') {
    // An overload's signature comes before the function itself.
    return statement.declaration.type === 'TSDeclareFunction' ? [] : [['default', statement.declaration]];
  }
  if (statement.type !== 'ExportNamedDeclaration') return [];
  const { declaration, specifiers } = statement;
  if (!declaration) return specifiers.map((specifier) => [nameIn(specifier.exported), specifier]);
  const declared = declaration.type === 'VariableDeclaration' ? declaration.declarations : [declaration];
  return declared.flatMap((one) => identifiersIn('id' in one ? one.id : null)).map((id) => [id.name, id]);
}
