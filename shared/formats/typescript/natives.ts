// What the guest's globals and the natives that answer them agree on.

export const URL_PARTS = [
  ...(['href', 'origin', 'protocol', 'username', 'password', 'host', 'hostname', 'port'] as const),
  ...(['pathname', 'search', 'hash'] as const),
] as const;

export type UrlParts = Record<(typeof URL_PARTS)[number], string>;

/** The formatters of `Intl`, and what each does besides `resolvedOptions`. */
export const INTL_METHODS = {
  Collator: ['compare'],
  DateTimeFormat: ['format', 'formatToParts', 'formatRange', 'formatRangeToParts'],
  DisplayNames: ['of'],
  ListFormat: ['format', 'formatToParts'],
  NumberFormat: ['format', 'formatToParts', 'formatRange', 'formatRangeToParts'],
  PluralRules: ['select', 'selectRange'],
  RelativeTimeFormat: ['format', 'formatToParts'],
  Segmenter: ['segment'],
};

/** The properties of an `Intl.Locale`. */
export const LOCALE_PARTS = [
  ...['baseName', 'language', 'script', 'region', 'calendar', 'caseFirst', 'collation', 'hourCycle', 'numberingSystem'],
  ...['numeric', 'calendars', 'collations', 'hourCycles', 'numberingSystems', 'textInfo', 'timeZones', 'weekInfo'],
];

/** JSON, in which an object stands for a value that JSON lacks. */
export type IntlValue = null | boolean | number | string | IntlValue[] | { number?: string; bigint?: string };

export interface IntlQuestion {
  /** A class of `Intl`, `Intl` itself, or `Date` or `String` for their own methods. */
  kind: string;
  locales: string[];
  options: Record<string, IntlValue>;
  method: string;
  args: IntlValue[];
}

export function toIntlValue(value: unknown): IntlValue {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
  if (value === undefined) return {};
  if (typeof value === 'bigint') return { bigint: String(value) };
  if (Array.isArray(value)) return value.map(toIntlValue);
  if (typeof value !== 'number') return String(value);
  if (Object.is(value, -0)) return { number: '-0' };
  return Number.isFinite(value) ? value : { number: String(value) };
}

export function fromIntlValue(value: IntlValue): unknown {
  if (Array.isArray(value)) return value.map(fromIntlValue);
  if (typeof value !== 'object' || value === null) return value;
  if (value.bigint) return BigInt(value.bigint);
  return value.number && Number(value.number);
}
