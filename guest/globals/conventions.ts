// What the standard classes have in common.

/** A method that gives `console` the value to show for an object whose state is private. */
export const SHOWN = Symbol('shown');

/** Packages tell the standard classes apart by `Object.prototype.toString`. */
export function tag(classes: Record<string, { prototype: object }>): void {
  for (const [value, { prototype }] of Object.entries(classes)) {
    Object.defineProperty(prototype, Symbol.toStringTag, { value, configurable: true });
  }
}

export const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** Text as the standards take it, in which half of a surrogate pair is U+FFFD. */
export const wellFormed = (value: unknown): string => `${value}`.toWellFormed();

export const unsupported = (what: string, remedy: string): TypeError =>
  new TypeError(`${what} is not supported in a program. ${remedy}`);

export function checkFunction(value: unknown, taker: string): void {
  if (typeof value !== 'function') throw new TypeError(`${taker} takes a function, and was given ${typeof value}.`);
}

/** What `Headers` and `URLSearchParams` are made from: pairs, or an object. */
export function pairsIn(given: object, taker: string): [unknown, unknown][] {
  if (!(Symbol.iterator in given)) return Object.entries(given);
  return Array.from(given as Iterable<Iterable<unknown>>, (item) => {
    const pair = typeof item === 'object' ? [...item] : [];
    if (pair.length !== 2) throw new TypeError(`Each item given to ${taker} must be a pair of a name and a value.`);
    return pair as [unknown, unknown];
  });
}
