// The values that can be told from the source without running it.
import type { Node, TSEnumDeclaration, TSEnumMember } from '@babel/types';
import { isJsonObject, type Json } from '../../json';
import { fromBigInt } from '../../numbers';
import { isGlobal, type Meaning, type Meanings } from './meanings';
import type { Project } from './project';

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '**': (a, b) => a ** b,
  '<<': (a, b) => a << b,
  '|': (a, b) => a | b,
};

/** A few constants that each hold the one before twice would otherwise make a value of any size. */
const MOST_STEPS = 20_000;

export class Constants {
  private readonly project: Project;
  private readonly meanings: Meanings;
  private readonly open = new Set<Node>();
  private readonly counted = new Map<Node, { from?: Node; by: number }>();
  private steps = 0;

  constructor(project: Project, meanings: Meanings) {
    this.project = project;
    this.meanings = meanings;
  }

  /** Undefined where only a run could tell, or where JSON cannot hold it. */
  of(node: Node | null | undefined): Json | undefined {
    return node ? this.meant(this.meanings.of(node)) : undefined;
  }

  meant(meaning: Meaning): Json | undefined {
    if (this.open.size === 0) this.steps = 0;
    if (meaning.kind !== 'node' || this.open.has(meaning.node) || this.steps++ > MOST_STEPS) return undefined;
    this.project.spend(1);
    this.open.add(meaning.node);
    const value = this.evaluate(meaning.node);
    this.open.delete(meaning.node);
    return typeof value === 'number' && !Number.isFinite(value) ? undefined : value;
  }

  private evaluate(node: Node): Json | undefined {
    switch (node.type) {
      case 'StringLiteral':
      case 'NumericLiteral':
      case 'BooleanLiteral':
        return node.value;
      case 'BigIntLiteral':
        return fromBigInt(BigInt(node.value));
      case 'NullLiteral':
        return null;
      case 'TemplateLiteral': {
        const parts = this.all(node.expressions);
        if (!parts?.every(isPlain)) return undefined;
        return node.quasis.map(({ value }, index) => `${value.cooked}${parts[index] ?? ''}`).join('');
      }
      case 'UnaryExpression': {
        const value = node.operator === '-' ? this.of(node.argument) : undefined;
        return typeof value === 'number' || typeof value === 'bigint' ? -value : undefined;
      }
      case 'BinaryExpression': {
        const [left, right] = [this.of(node.left), this.of(node.right)];
        if (typeof left === 'number' && typeof right === 'number') return ARITHMETIC[node.operator]?.(left, right);
        const joins = node.operator === '+' && (typeof left === 'string' || typeof right === 'string');
        return joins && isPlain(left) && isPlain(right) ? `${left}${right}` : undefined;
      }
      case 'ArrayExpression':
        return this.list(node.elements);
      case 'ObjectExpression':
        return this.object(node.properties);
      case 'NewExpression':
        return isGlobal(this.meanings.of(node.callee), 'Date') ? this.instant(node.arguments) : undefined;
      case 'TSEnumMember':
        return this.enumValue(node);
      default:
        return undefined;
    }
  }

  private all(nodes: (Node | null)[]): Json[] | undefined {
    const values = nodes.map((node) => this.of(node));
    return values.every((value) => value !== undefined) ? values : undefined;
  }

  private list(elements: (Node | null)[]): Json | undefined {
    const parts = elements.map((element) =>
      element?.type === 'SpreadElement' ? this.of(element.argument) : this.all([element]),
    );
    return parts.every(Array.isArray) ? parts.flat() : undefined;
  }

  private object(properties: Node[]): Json | undefined {
    const parts = properties.map((property) => {
      if (property.type === 'SpreadElement') return this.of(property.argument);
      if (property.type !== 'ObjectProperty') return undefined;
      const [key, value] = [this.meanings.keyOf(property.key, property.computed), this.of(property.value)];
      return key === undefined || value === undefined ? undefined : { [key]: value };
    });
    return parts.every(isJsonObject) ? Object.fromEntries(parts.flatMap(Object.entries)) : undefined;
  }

  /** Only a date that is the same in every time zone. */
  private instant(args: Node[]): Json | undefined {
    const text = args.length === 1 && this.of(args[0]);
    const isFixed = typeof text === 'string' && /^\d{4}-\d\d-\d\d(T.*(Z|[+-]\d\d:\d\d))?$/.test(text);
    return isFixed ? (new Date(text).toJSON() ?? undefined) : undefined;
  }

  /** A member with no value of its own counts on from the last that has one. */
  private enumValue(member: TSEnumMember): Json | undefined {
    if (member.initializer) return this.of(member.initializer);
    if (!this.counted.has(member)) {
      let count: { from?: Node; by: number } = { by: -1 };
      for (const each of (this.project.parentOf(member) as TSEnumDeclaration).members) {
        count = each.initializer ? { from: each, by: 0 } : { ...count, by: count.by + 1 };
        this.counted.set(each, count);
      }
    }
    const { from, by = 0 } = this.counted.get(member) ?? {};
    const start = from ? this.of(from) : 0;
    return typeof start === 'number' ? start + by : undefined;
  }
}

/** Short enough that joining such values cannot fill the memory. */
const isPlain = (value: Json | undefined): value is string | number =>
  typeof value === 'number' || (typeof value === 'string' && value.length <= 100_000);
