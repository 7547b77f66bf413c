// The part of Vitest's `expect` that a program's tests have. These are only the types.

type Numeric = number | bigint;

// biome-ignore lint/suspicious/noExplicitAny: a pattern stands in for a value of any type.
type Pattern = any;

type Class = abstract new (...args: never[]) => unknown;

interface Matchers<Done> {
  /** The very same value, by `Object.is`. For objects and lists, use `toEqual`. */
  toBe(expected: unknown): Done;
  /** Equal at every depth. Properties that are `undefined` are ignored. */
  toEqual(expected: unknown): Done;
  /** As `toEqual`, but `undefined` properties and classes count too. */
  toStrictEqual(expected: unknown): Done;
  /** Has at least these properties, at every depth. */
  toMatchObject(expected: object): Done;
  /** The text holds this text, or matches this pattern. */
  toMatch(expected: string | RegExp): Done;
  /** The list holds this very item, or the text holds this text. */
  toContain(item: unknown): Done;
  /** The list holds an item that is equal to this one. */
  toContainEqual(item: unknown): Done;
  toHaveLength(length: number): Done;
  /** Has a property, at a path such as `user.name`, and optionally with this value. */
  toHaveProperty(path: string | (string | number)[], value?: unknown): Done;
  toBeTruthy(): Done;
  toBeFalsy(): Done;
  toBeDefined(): Done;
  toBeUndefined(): Done;
  toBeNull(): Done;
  toBeNaN(): Done;
  toBeOneOf(values: readonly unknown[]): Done;
  toBeTypeOf(type: 'bigint' | 'boolean' | 'function' | 'number' | 'object' | 'string' | 'symbol' | 'undefined'): Done;
  toBeInstanceOf(type: Class): Done;
  toBeGreaterThan(bound: Numeric): Done;
  toBeGreaterThanOrEqual(bound: Numeric): Done;
  toBeLessThan(bound: Numeric): Done;
  toBeLessThanOrEqual(bound: Numeric): Done;
  /** Equal to so many decimal places, 2 by default. */
  toBeCloseTo(expected: number, digits?: number): Done;
  toSatisfy(predicate: (value: Pattern) => boolean, message?: string): Done;
  /** The function throws, or after `rejects` the promise does: an error with this in its message, or of this class. */
  toThrow(expected?: string | RegExp | Class | Error): Done;
  /** Another name for `toThrow`. */
  toThrowError(expected?: string | RegExp | Class | Error): Done;
  toHaveBeenCalled(): Done;
  toHaveBeenCalledOnce(): Done;
  toHaveBeenCalledTimes(times: number): Done;
  /** Some call had exactly these arguments. */
  toHaveBeenCalledWith(...args: unknown[]): Done;
  toHaveBeenCalledExactlyOnceWith(...args: unknown[]): Done;
  toHaveBeenLastCalledWith(...args: unknown[]): Done;
  /** Calls are counted from 1. */
  toHaveBeenNthCalledWith(nth: number, ...args: unknown[]): Done;
  toHaveBeenCalledBefore(other: object): Done;
  toHaveBeenCalledAfter(other: object): Done;
}

interface Negatable<Done> extends Matchers<Done> {
  not: Matchers<Done>;
}

export interface Expectation extends Negatable<void> {
  /** Checks what the promise gives. Await the whole line. */
  resolves: Negatable<Promise<void>>;
  /** Checks what the promise throws. Await the whole line. */
  rejects: Negatable<Promise<void>>;
}

interface Patterns {
  /** Matches an object that has at least these properties. */
  objectContaining(properties: object): Pattern;
  /** Matches a list that holds at least these items. */
  arrayContaining(items: readonly unknown[]): Pattern;
  stringContaining(text: string): Pattern;
  stringMatching(pattern: string | RegExp): Pattern;
  closeTo(expected: number, digits?: number): Pattern;
}

export interface Expect extends Patterns {
  /** `message` is shown if it fails. */
  (actual: unknown, message?: string): Expectation;
  /** Matches anything but `null` and `undefined`. */
  anything(): Pattern;
  /** Matches any value of a type, as in `expect.any(String)`. */
  any(type: unknown): Pattern;
  not: Patterns;
  /** Fails the test unless it makes exactly so many checks, as when one is inside a `catch`. */
  assertions(count: number): void;
  /** Fails the test unless it makes a check. */
  hasAssertions(): void;
  /** Fails the test if it gets here. */
  unreachable(message?: string): never;
}
