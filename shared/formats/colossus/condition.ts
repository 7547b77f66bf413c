import { Failure, isFailure } from '../../failure';
import { canonicalJson, type Json, nestsDeeperThan, parseComputedJson } from '../../json';
import { LIMITS } from '../../limits';
import { compareNumbers, isNumeric } from '../../numbers';
import { encodeText } from '../../text';

type Operand = { pointer: string } | { literal: Json };

export type Condition =
  | { op: '||' | '&&'; left: Condition; right: Condition }
  | { op: '!'; inner: Condition }
  | { op: 'exists'; pointer: string }
  | { op: Comparison; left: Operand; right: Operand };

const COMPARISONS = ['==', '!=', '<=', '>=', '<', '>'] as const;
type Comparison = (typeof COMPARISONS)[number];

const MOST = { bytes: 16_384, tokens: 4_096, levels: 128, operators: 128 };

/** An operator, a quoted string, a word up to the next delimiter, or a stray delimiter. */
const TOKEN = /&&|\|\||[=!<>]=|"(?:[^"\\]|\\.)*"|[^\s()!=<>&|]+|\S/gs;

const refuse = (message: string): Failure => new Failure('invalid_condition', message);

function tokenize(expression: string): string[] {
  if (encodeText(expression).length > MOST.bytes) throw refuse(`A condition may be at most ${MOST.bytes} bytes long.`);
  const tokens = expression.match(TOKEN) ?? [];
  if (tokens.length > MOST.tokens) throw refuse(`A condition may have at most ${MOST.tokens} tokens.`);
  if (tokens.filter((token) => ['!', '&&', '||'].includes(token)).length > MOST.operators)
    throw refuse(`A condition may use !, && and || at most ${MOST.operators} times. Split it into several steps.`);
  return tokens;
}

/** Throws a `Failure` that says what was expected where. */
export function parseCondition(expression: string): Condition {
  const tokens = tokenize(expression);
  let position = 0;

  function expected(what: string): Failure {
    const after = position > 0 ? ` after ${tokens[position - 1]}` : '';
    return refuse(`Expected ${what}${after}, but found ${tokens[position] ?? 'the end of the condition'}.`);
  }

  function accept(token: string): boolean {
    const found = tokens[position] === token;
    if (found) position++;
    return found;
  }

  function enclosed<Value>(inside: () => Value): Value {
    if (!accept('(')) throw expected('(');
    const value = inside();
    if (!accept(')')) throw expected(')');
    return value;
  }

  function chain(op: '||' | '&&', term: () => Condition): Condition {
    let left = term();
    while (accept(op)) left = { op, left, right: term() };
    return left;
  }

  const either = (level: number): Condition => chain('||', () => chain('&&', () => unary(level)));

  function unary(level: number): Condition {
    if (level > MOST.levels) throw refuse(`A condition may nest at most ${MOST.levels} levels of ( and !.`);
    if (accept('!')) return { op: '!', inner: unary(level + 1) };
    if (tokens[position] === '(') return enclosed(() => either(level + 1));
    if (accept('exists')) return { op: 'exists', pointer: enclosed(pointer) };
    const left = operand();
    const op = COMPARISONS.find(accept);
    if (!op) throw expected('a comparison such as == true');
    return { op, left, right: operand() };
  }

  function pointer(): string {
    const token = tokens[position];
    if (!token?.startsWith('/')) throw expected('a pointer such as /inputs/name');
    position++;
    return token;
  }

  function operand(): Operand {
    const token = tokens[position] ?? '';
    if (token.startsWith('/')) return { pointer: pointer() };
    const literal = parseLiteral(token);
    if (literal === undefined) throw expected('a pointer or a JSON value (text goes in double quotes)');
    position++;
    return { literal };
  }

  const condition = either(0);
  if (position < tokens.length) throw expected('&&, || or the end');
  return condition;
}

function parseLiteral(token: string): Json | undefined {
  try {
    const value: Json = parseComputedJson(token);
    return nestsDeeperThan(value, LIMITS.nesting) ? undefined : value;
  } catch (error) {
    if (isFailure(error)) throw refuse(error.message);
    return undefined;
  }
}

/** Never fails: a comparison with an absent value is false, even for `!=`. */
export function holds(condition: Condition, lookup: (pointer: string) => Json | undefined): boolean {
  switch (condition.op) {
    case '||':
      return holds(condition.left, lookup) || holds(condition.right, lookup);
    case '&&':
      return holds(condition.left, lookup) && holds(condition.right, lookup);
    case '!':
      return !holds(condition.inner, lookup);
    case 'exists':
      return lookup(condition.pointer) !== undefined;
    default: {
      const [left, right] = [condition.left, condition.right].map((side) =>
        'pointer' in side ? lookup(side.pointer) : side.literal,
      );
      return left !== undefined && right !== undefined && compare(condition.op, left, right);
    }
  }
}

function compare(op: Comparison, left: Json, right: Json): boolean {
  if (op === '==' || op === '!=') return (canonicalJson(left) === canonicalJson(right)) === (op === '==');
  const order = orderOf(left, right);
  return { '<': order < 0, '<=': order <= 0, '>': order > 0, '>=': order >= 0 }[op];
}

/** Numbers by value and strings by UTF-8 bytes. Any other pair is `NaN`, which is neither below nor above. */
function orderOf(left: Json, right: Json): number {
  if (isNumeric(left) && isNumeric(right)) return compareNumbers(left, right);
  if (typeof left !== 'string' || typeof right !== 'string') return Number.NaN;
  const [a, b] = [encodeText(left), encodeText(right)];
  const at = a.findIndex((byte, index) => byte !== b[index]);
  return at < 0 ? a.length - b.length : (a[at] ?? -1) - (b[at] ?? -1);
}
