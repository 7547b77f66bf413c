// The type of a value, as `typeof LEVELS` or a default with no annotation needs it.
import type { Node } from '@babel/types';
import { isGlobal } from '../meanings';
import type { Reading } from '../reading';
import { docOf } from '../syntax/comments';
import { annotationOf, isAssertion, nameIn } from '../syntax/nodes';
import { asObject, fieldOf, joinItems } from './operations';
import { baseOf, type Field, lazily, listOf, literal, membersOf, type Type, Unreadable, union } from './type';

export class ValueTypes {
  private readonly reading: Omit<Reading, 'types'>;
  private readonly readType: (node: Node) => Type;
  private readonly exact = new Map<Node, Type>();
  private readonly widened = new Map<Node, Type>();

  constructor(reading: Omit<Reading, 'types'>, readType: (node: Node) => Type) {
    this.reading = reading;
    this.readType = readType;
  }

  /** `exact` keeps literals and the lengths of lists, as `as const` does. */
  of(written: Node, exact: boolean): Type {
    const { meanings, project } = this.reading;
    const meaning = meanings.of(written);
    if (meaning.kind !== 'node') throw this.unreadable(written);
    // What was followed on the way here lies around the value, so its assertions and its variable are found outwards.
    let outer: Node | undefined = meaning.node;
    let [isExact, stated]: [boolean, Node?] = [exact];
    for (let parent = project.parentOf(outer); parent && isAssertion(parent); parent = project.parentOf(parent)) {
      outer = parent;
      if (parent.type !== 'TSAsExpression' && parent.type !== 'TSTypeAssertion') continue;
      if (isConst(parent.typeAnnotation)) isExact = true;
      else stated = parent.typeAnnotation;
    }
    const holder = project.parentOf(outer);
    if (holder?.type === 'VariableDeclarator') stated = annotationOf(holder.id) ?? stated;
    if (stated) return this.readType(stated);
    // A constant keeps the literal that it was given, for `typeof` alone.
    const isQueried = project.parentOf(written)?.type === 'TSTypeQuery';
    if (isQueried && written.type === 'TSQualifiedName' && meanings.of(written.left).kind === 'node') {
      return fieldOf(written, asObject(written, this.of(written.left, false)), written.right.name).type();
    }
    if (!/^(Array|Object)Expression$/.test(meaning.node.type)) return this.inferred(meaning.node, isExact, isQueried);
    const known = isExact ? this.exact : this.widened;
    const type = known.get(meaning.node) ?? this.inferred(meaning.node, isExact, isQueried);
    known.set(meaning.node, type);
    return type;
  }

  private inferred(node: Node, exact: boolean, keepsLiteral: boolean): Type {
    const { constants, meanings, project } = this.reading;
    switch (node.type) {
      case 'ArrayExpression': {
        const parts = node.elements.map((element) => this.items(element ?? node, exact));
        const items = joinItems(node, ...parts);
        if (exact) return { kind: 'array', items };
        if (items.length === 0) throw new Unreadable(node, 'An empty list does not say what it holds. Give it a type.');
        return listOf(lazily(() => union(items.map(({ type }) => type()))));
      }
      case 'ObjectExpression':
        return { kind: 'object', fields: new Map(node.properties.flatMap((part) => this.fields(part, exact))) };
      case 'TSEnumDeclaration': {
        const fields = node.members.map((member) => [String(nameIn(member.id)), this.field(member, true)] as const);
        return { kind: 'object', fields: new Map(fields) };
      }
      case 'NewExpression':
        if (isGlobal(meanings.of(node.callee), 'Date')) return { kind: 'date' };
    }
    const owner = project.parentOf(node);
    if (node.type === 'TSEnumMember' && owner?.type === 'TSEnumDeclaration' && !exact) {
      return union(owner.members.map((member) => this.of(member, true)));
    }
    const value = constants.of(node);
    if (value === null && (exact || keepsLiteral)) return { kind: 'null' };
    if (value === undefined || typeof value === 'object') throw this.unreadable(node);
    const isBigInt = /^-?[\da-fA-Fxob_]+n$/.test(project.quote(node)) && node.type !== 'StringLiteral';
    // A number alone would not tell the person at the form which member it is.
    const title = node.type === 'TSEnumMember' && typeof value === 'number' ? nameIn(node.id) : undefined;
    const type = { ...literal(value), isBigInt, title };
    return exact || keepsLiteral ? type : ({ kind: baseOf(type) } as Type);
  }

  private field(value: Node, exact: boolean): Field {
    return { type: lazily(() => this.of(value, exact)), optional: false };
  }

  private items(element: Node, exact: boolean): Field[] {
    if (element.type !== 'SpreadElement') return [this.field(element, exact)];
    const [spread] = membersOf(this.of(element.argument, false));
    if (spread?.kind !== 'array' || spread.rest) throw this.unreadable(element);
    return spread.items;
  }

  private fields(property: Node, exact: boolean): [string, Field][] {
    if (property.type === 'SpreadElement') return [...asObject(property, this.of(property.argument, false)).fields];
    const name =
      'key' in property && this.reading.meanings.keyOf(property.key, 'computed' in property && property.computed);
    if (typeof name !== 'string') throw this.unreadable(property);
    const value = property.type === 'ObjectProperty' ? property.value : property;
    return [[name, { ...this.field(value, exact), doc: docOf(property) }]];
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
