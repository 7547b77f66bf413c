// The type of a value, as `typeof LEVELS` or a default with no annotation needs it.
import type { Node, TSEnumDeclaration, TSEnumMember } from '@babel/types';
import { isGlobal, Meanings } from '../meanings';
import type { Reading } from '../reading';
import { docOf } from '../syntax/comments';
import { annotationOf, nameIn } from '../syntax/nodes';
import { asObject, indexed, joinItems } from './operations';
import {
  baseOf,
  type Field,
  type Literal,
  lazily,
  listOf,
  literal,
  sizeOf,
  type Type,
  Unreadable,
  union,
} from './type';

/**
 * What becomes of the literals in a list or an object. They are `widened` to their kind, or kept under `as const`.
 * `Object.freeze` keeps those of the first level. Under `satisfies` it depends on the type that is satisfied.
 */
type Manner = 'widened' | 'const' | 'frozen' | 'satisfying';

export class ValueTypes {
  private readonly reading: Omit<Reading, 'types'>;
  private readonly readType: (node: Node) => Type;
  /** A variable's annotation counts before its value, so these stop at it. */
  private readonly declarations: Meanings;
  private readonly known = new Map<Node, Type>();

  constructor(reading: Omit<Reading, 'types'>, readType: (node: Node) => Type) {
    this.reading = reading;
    this.readType = readType;
    this.declarations = new Meanings(reading.project, 'declarations');
  }

  /** As `typeof` gives it. */
  of(written: Node): Type {
    const type = this.known.get(written) ?? this.expression(written, 'widened');
    this.known.set(written, type);
    return type;
  }

  /** As a variable or a parameter takes it from its first value. */
  widened(written: Node): Type {
    const type = this.of(written);
    return (type.kind === 'literal' && type.widen?.()) || type;
  }

  /** As it is in a type, where it never widens. */
  exact(written: Node): Type {
    return fixed(this.of(written));
  }

  ofEnum(declarations: Node[]): Type {
    return union(membersIn(declarations).map((member) => this.exact(member)));
  }

  private expression(node: Node, manner: Manner): Type {
    switch (node.type) {
      case 'TSAsExpression':
      case 'TSTypeAssertion':
        return isConst(node.typeAnnotation)
          ? fixed(this.expression(node.expression, 'const'))
          : this.readType(node.typeAnnotation);
      case 'TSSatisfiesExpression':
        return this.expression(node.expression, manner === 'const' ? manner : 'satisfying');
      case 'ArrayExpression':
        return this.list(node, node.elements, manner === 'frozen' ? 'widened' : manner);
      case 'ObjectExpression':
        return { kind: 'object', fields: new Map(node.properties.flatMap((part) => this.fields(part, manner))) };
      case 'Identifier':
        return this.named(node);
      case 'TSQualifiedName':
        return this.member(node, node.left, () => literal(node.right.name));
      case 'MemberExpression':
        return this.member(node, node.object, () =>
          node.computed ? this.of(node.property) : literal(String(nameIn(node.property))),
        );
      case 'TSEnumMember':
        return this.enumMember(node);
      case 'NullLiteral':
        return { kind: 'null' };
      case 'NewExpression':
        if (!isGlobal(this.declarations.of(node.callee), 'Date')) throw this.unreadable(node);
        return { kind: 'date' };
      case 'CallExpression':
        if (!isGlobal(this.declarations.of(node.callee), 'Object.freeze')) throw this.unreadable(node);
        return this.expression(node.arguments[0] ?? node.callee, 'frozen');
      case 'BinaryExpression':
        return { kind: baseOf(this.constant(node)) } as Type;
      default: {
        const type = this.constant(node);
        return { ...type, widen: () => ({ kind: baseOf(type) }) as Type };
      }
    }
  }

  private constant(node: Node): Literal {
    const value = this.reading.constants.of(node);
    if (value === undefined || typeof value === 'object') throw this.unreadable(node);
    const digits = node.type === 'UnaryExpression' ? node.argument : node;
    return { ...literal(value), isBigInt: digits.type === 'BigIntLiteral' };
  }

  private enumMember(member: TSEnumMember): Type {
    const type = this.constant(member);
    const { id } = this.reading.project.parentOf(member) as TSEnumDeclaration;
    // A number alone would not tell the person at the form which member it is.
    const title = typeof type.value === 'number' ? nameIn(member.id) : undefined;
    return { ...type, title, widen: () => this.ofEnum(this.declarationsOf(id)) };
  }

  private declarationsOf(name: Node): Node[] {
    const meaning = this.declarations.of(name);
    if (meaning.kind !== 'node') throw this.unreadable(name);
    return meaning.merged ?? [meaning.node];
  }

  private named(name: Node): Type {
    const declarations = this.declarationsOf(name);
    const node = declarations.at(-1) as Node;
    if (node.type === 'TSEnumDeclaration') {
      const field = (member: Node): Field => ({ type: () => this.exact(member), optional: false });
      return { kind: 'object', fields: new Map(membersIn(declarations).map((m) => [String(nameIn(m.id)), field(m)])) };
    }
    if (node.type !== 'Identifier') return this.of(node);
    const annotation = annotationOf(node);
    if (annotation) return this.readType(annotation);
    const { project } = this.reading;
    const declarator = project.parentOf(node);
    if (declarator?.type !== 'VariableDeclarator' || !declarator.init) throw this.unreadable(name);
    const statement = project.parentOf(declarator);
    const isConstant = statement?.type === 'VariableDeclaration' && statement.kind === 'const';
    return isConstant ? this.of(declarator.init) : this.widened(declarator.init);
  }

  /** A member of a module, a namespace or an enum is declared. Any other is a field of its owner's type. */
  private member(node: Node, owner: Node, key: () => Type): Type {
    const whole = this.declarations.of(owner);
    const declares = whole.kind === 'module' || (whole.kind === 'node' && /^TS(Enum|Module)Decl/.test(whole.node.type));
    return declares ? this.named(node) : indexed(node, this.of(owner), key());
  }

  private list(at: Node, elements: (Node | null)[], manner: Manner): Type {
    const items = joinItems(at, ...elements.map((element) => this.items(at, element, manner)));
    if (manner === 'const') return { kind: 'array', items };
    if (items.length === 0) throw new Unreadable(at, 'An empty list does not say what it holds. Give it a type.');
    return listOf(lazily(() => union(items.map(({ type }) => type()))));
  }

  private items(list: Node, element: Node | null, manner: Manner): Field[] {
    if (!element) throw this.unreadable(list);
    if (element.type !== 'SpreadElement') return [this.field(element, manner)];
    const spread = this.spread(element.argument, manner);
    if (spread.kind !== 'array' || (spread.rest && manner === 'const')) throw this.unreadable(element);
    return spread.rest ? [...spread.items, { type: spread.rest, optional: false }] : spread.items;
  }

  private fields(property: Node, manner: Manner): [string, Field][] {
    if (property.type === 'SpreadElement')
      return [...asObject(property, this.spread(property.argument, manner)).fields];
    const name =
      'key' in property && this.reading.meanings.keyOf(property.key, 'computed' in property && property.computed);
    if (typeof name !== 'string') throw this.unreadable(property);
    const value = property.type === 'ObjectProperty' ? property.value : property;
    return [[name, { ...this.field(value, manner), doc: docOf(property) }]];
  }

  private spread(argument: Node, manner: Manner): Type {
    const type = argument.type === 'Identifier' ? this.of(argument) : this.expression(argument, manner);
    this.reading.project.spend(sizeOf(type));
    return type;
  }

  private field(value: Node, manner: Manner): Field {
    const read = (): Type => {
      const type = this.expression(value, manner === 'frozen' ? 'widened' : manner);
      if (type.kind !== 'literal' || !type.widen) return type;
      if (manner !== 'satisfying') return manner === 'widened' ? type.widen() : fixed(type);
      const quoted = this.reading.project.quote(value);
      throw new Unreadable(
        value,
        `It is not clear whether ${quoted} is the only value. Add "as const" before "satisfies".`,
      );
    };
    return { type: lazily(read), optional: false };
  }

  private unreadable(node: Node): Unreadable {
    const quoted = this.reading.project.quote(node);
    return new Unreadable(
      node,
      `The type of ${quoted} cannot be told without running the program. Write the type out.`,
    );
  }
}

const isConst = (type: Node): boolean => type.type === 'TSTypeReference' && nameIn(type.typeName) === 'const';

const fixed = (type: Type): Type => (type.kind === 'literal' ? { ...type, widen: undefined } : type);

/** An enum may be declared in several parts. */
const membersIn = (declarations: Node[]): TSEnumMember[] =>
  declarations.flatMap((one) => (one.type === 'TSEnumDeclaration' ? one.members : []));
