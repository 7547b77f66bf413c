import { ask, comparerOf, settingsOf } from './ask';

const askOf = (kind: string, method: string, values: unknown[], locales: unknown, options?: unknown): unknown =>
  ask(kind, settingsOf(kind, locales, options), method, ...values);

const ofDate = (method: string) =>
  function (this: Date, locales?: unknown, options?: unknown) {
    return askOf('Date', method, [this.getTime()], locales, options);
  };

const ofText = (method: string) =>
  function (this: string, locales?: unknown) {
    return askOf('String', method, [`${this}`], locales);
  };

function ofNumber(this: number | bigint, locales?: unknown, options?: unknown): unknown {
  return askOf('NumberFormat', 'format', [this.valueOf()], locales, options);
}

/** Those with no options, by their locale. A sort asks for the same one each time. */
const comparers = new Map<unknown, ReturnType<typeof comparerOf>>();

function localeCompare(this: string, other: string, locales?: unknown, options?: unknown): number {
  const isPlain = options === undefined && typeof locales !== 'object';
  const compare = (isPlain && comparers.get(locales)) || comparerOf(settingsOf('Collator', locales, options));
  if (isPlain) comparers.set(locales, compare);
  return compare(this, other);
}

function ofList(this: ArrayLike<Date | undefined>, locales?: string, options?: object): string {
  return Array.from(this, (item) => item?.toLocaleString(locales, options)).join(',');
}

/** What takes the place of the language's own methods, by the kind of value. */
export const LOCALE_METHODS = {
  Date: {
    toLocaleString: ofDate('toLocaleString'),
    toLocaleDateString: ofDate('toLocaleDateString'),
    toLocaleTimeString: ofDate('toLocaleTimeString'),
  },
  String: {
    localeCompare,
    toLocaleLowerCase: ofText('toLocaleLowerCase'),
    toLocaleUpperCase: ofText('toLocaleUpperCase'),
  },
  Number: { toLocaleString: ofNumber },
  BigInt: { toLocaleString: ofNumber },
  Array: { toLocaleString: ofList },
};
