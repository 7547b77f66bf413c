import { SHOWN } from './conventions';

export type Pair<Value> = [name: string, value: Value];

/** Puts `pair` in the place of the first of its name, and drops the others. */
export function withPair<Value>(pairs: Pair<Value>[], pair: Pair<Value>): Pair<Value>[] {
  const first = pairs.findIndex(([name]) => name === pair[0]);
  if (first < 0) return [...pairs, pair];
  return pairs.with(first, pair).filter(([name], index) => index === first || name !== pair[0]);
}

export const valuesNamed = <Value>(pairs: Pair<Value>[], wanted: string): Value[] =>
  pairs.filter(([name]) => name === wanted).map(([, value]) => value);

/** The ways to go through `Headers`, `URLSearchParams` and `FormData`. */
export abstract class Pairs<Value> {
  abstract entries(): IterableIterator<Pair<Value>>;

  *keys(): IterableIterator<string> {
    for (const [name] of this) yield name;
  }

  *values(): IterableIterator<Value> {
    for (const [, value] of this) yield value;
  }

  forEach(visit: (value: Value, name: string, all: this) => void, self?: unknown): void {
    for (const [name, value] of this) visit.call(self, value, name, this);
  }

  [Symbol.iterator](): IterableIterator<Pair<Value>> {
    return this.entries();
  }

  [SHOWN](): unknown {
    return [...this];
  }
}
