const keep = (_key: string, value: unknown): unknown => value;

/** QuickJS's `JSON.stringify` checks the stack only when it calls a function, so it is always given one. */
export function installStringify(): void {
  const builtIn = JSON.stringify;
  JSON.stringify = function stringify(value, replacer, space) {
    return builtIn(value, (replacer || keep) as typeof keep, space);
  };
}
