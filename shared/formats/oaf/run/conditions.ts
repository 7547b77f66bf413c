import { Failure } from '../../../failure';
import { isJsonObject, type Json } from '../../../json';
import { compareNumbers, isNumeric } from '../../../numbers';
import type { Route } from '../flow';
import type { Condition, Operator } from '../syntax/tree';
import { excerpt, type State } from './state';

/** Where the flow goes after an agent. */
export function follow(agent: string, { tests, otherwise }: Route, state: State): string[] {
  const taken = tests.find(({ condition }) => isTruthy(evaluate(condition, state)));
  if (taken) return [taken.target];
  if (otherwise.length > 0) return otherwise;
  throw new Failure('no_route', `No condition holds after ${agent}. Add an edge without "when" to fall back to.`);
}

/** Conditions mean what they would in Python, so that a native run and the export agree. */
export function evaluate(condition: Condition, state: State): Json {
  switch (condition.kind) {
    case 'literal':
      return condition.value;
    case 'variable':
      return state.get(condition.name) ?? null;
    case 'not':
      return !isTruthy(evaluate(condition.operand, state));
    case 'chain':
      return condition.rest.reduce(
        (left, { operator, operand }) => apply(operator, left, () => evaluate(operand, state)),
        evaluate(condition.first, state),
      );
  }
}

function apply(operator: Operator, left: Json, right: () => Json): Json {
  switch (operator) {
    case 'or':
      return isTruthy(left) ? left : right();
    case 'and':
      return isTruthy(left) ? right() : left;
    case '==':
      return equals(left, right());
    case '!=':
      return !equals(left, right());
    case '<':
      return compare(left, right()) < 0;
    case '<=':
      return compare(left, right()) <= 0;
    case '>':
      return compare(left, right()) > 0;
    case '>=':
      return compare(left, right()) >= 0;
  }
}

function isTruthy(value: Json): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

/** Python counts a truth value as 0 or 1. */
const asNumber = (value: Json): Json => (typeof value === 'boolean' ? Number(value) : value);

/** Nothing unless both are numbers. */
function numericOrder(left: Json, right: Json): number | undefined {
  const [a, b] = [asNumber(left), asNumber(right)];
  return isNumeric(a) && isNumeric(b) ? compareNumbers(a, b) : undefined;
}

function equals(left: Json, right: Json): boolean {
  if (numericOrder(left, right) === 0) return true;
  const alike = (Array.isArray(left) && Array.isArray(right)) || (isJsonObject(left) && isJsonObject(right));
  if (!alike) return left === right;
  const others = new Map<string, Json>(Object.entries(right));
  const members: [string, Json][] = Object.entries(left);
  return (
    members.length === others.size &&
    members.every(([key, value]) => others.has(key) && equals(value, others.get(key) ?? null))
  );
}

function compare(left: Json, right: Json): number {
  const order = numericOrder(left, right);
  if (order !== undefined) return order;
  if (typeof left === 'string' && typeof right === 'string') return compare(codePoints(left), codePoints(right));
  if (Array.isArray(left) && Array.isArray(right)) {
    const at = left.findIndex((item, index) => index < right.length && !equals(item, right[index] ?? null));
    return at < 0 ? left.length - right.length : compare(left[at] ?? null, right[at] ?? null);
  }
  throw new Failure('invalid_comparison', `A condition cannot order ${excerpt(left)} against ${excerpt(right)}.`);
}

const codePoints = (text: string): number[] => Array.from(text, (character) => character.codePointAt(0) ?? 0);
