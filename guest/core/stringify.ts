type Replacer = (this: unknown, key: string, value: unknown) => unknown;

/** `JSON.stringify` as QuickJS has it, for our own plain data. */
export const stringifyPlain = JSON.stringify;

/** Holds the place of a bigint. No value's opening quote follows a backslash, and only a key comes before a colon. */
const MARK = '\udfff';
const WRITTEN_MARK = /(?<!\\)"\\udfff"(?!:)/g;

/**
 * A large integer arrives as a bigint, so `JSON.stringify` writes it back as it came, where the standard throws. And
 * QuickJS's own checks the stack only when it calls a function, so it is always given one.
 */
export function installStringify(): void {
  JSON.stringify = function stringify(value, given, space) {
    if (Array.isArray(given)) return stringifyPlain(value, given, space);
    const replacer = typeof given === 'function' ? (given as Replacer) : undefined;
    const marked: string[] = [];
    function mark(this: unknown, key: string, original: unknown): unknown {
      const member = replacer ? replacer.call(this, key, original) : original;
      if (typeof member !== 'bigint' && member !== MARK) return member;
      marked.push(member === MARK ? stringifyPlain(MARK) : String(member));
      return MARK;
    }
    const text = stringifyPlain(value, mark, space);
    let count = 0;
    return marked.length === 0 ? text : text.replace(WRITTEN_MARK, () => marked[count++] as string);
  };
}
