import { LRUCache } from 'lru-cache';
import {
  fromIntlValue,
  INTL_METHODS,
  type IntlQuestion,
  LOCALE_PARTS,
  toIntlValue,
} from '#shared/formats/typescript/natives';
import type { Json } from '#shared/json';
import { checkLength } from './limits';

type Options = Record<string, unknown>;

/** Making one takes far longer than using it. */
const formatters = new LRUCache<string, object>({ max: 200 });

function formatterOf(kind: string, locales: string[], options: Options): object {
  const key = JSON.stringify([kind, locales, toIntlValue(Object.entries(options))]);
  const formatter = formatters.get(key) ?? new (Reflect.get(Intl, kind))(locales, options);
  formatters.set(key, formatter);
  return formatter;
}

const DAY = { year: 'numeric', month: 'numeric', day: 'numeric' };
const TIME = { hour: 'numeric', minute: 'numeric', second: 'numeric' };
const DAY_FIELDS = ['weekday', ...Object.keys(DAY)];
const TIME_FIELDS = ['dayPeriod', 'fractionalSecondDigits', ...Object.keys(TIME)];

/** What each method of `Date` shows unless its options name one of `fields`, and the style that it refuses. */
const DATE_METHODS: Record<string, { shows: Options; fields: string[]; refuses?: string }> = {
  toLocaleString: { shows: { ...DAY, ...TIME }, fields: [...DAY_FIELDS, ...TIME_FIELDS] },
  toLocaleDateString: { shows: DAY, fields: DAY_FIELDS, refuses: 'timeStyle' },
  toLocaleTimeString: { shows: TIME, fields: TIME_FIELDS, refuses: 'dateStyle' },
};

/** The methods of `Date` themselves would make a formatter at each call. */
function formatDate(method: string, time: number, locales: string[], options: Options): string {
  const { shows, fields = [], refuses } = DATE_METHODS[method] ?? {};
  if (Number.isNaN(time)) return 'Invalid Date';
  if (refuses && options[refuses] !== undefined) throw new TypeError(`${method} does not take the option ${refuses}.`);
  const isChosen = [...fields, 'dateStyle', 'timeStyle'].some((field) => options[field] !== undefined);
  const formatter = formatterOf('DateTimeFormat', locales, isChosen ? options : { ...options, ...shows });
  return (formatter as Intl.DateTimeFormat).format(time);
}

function segmentsOf(segmenter: Intl.Segmenter, line: string): object[] {
  // Node copies the whole text into each segment.
  checkLength(line, 'segmented', 'A line given to Intl.Segmenter');
  return Array.from(segmenter.segment(line), ({ segment, index, isWordLike }) => ({ segment, index, isWordLike }));
}

function memberOf(owner: unknown, name: string, args: unknown[]): unknown {
  const member = Reflect.get(Object(owner), name);
  const value = typeof member === 'function' ? member.apply(owner, args) : member;
  return value instanceof Intl.Locale ? String(value) : value;
}

function answer(kind: string, method: string, locales: string[], options: Options, args: unknown[]): unknown {
  if (kind === 'Intl') return memberOf(Intl, method, method === 'getCanonicalLocales' ? [locales] : args);
  if (kind === 'Date') return formatDate(method, Number(args[0]), locales, options);
  if (kind === 'String') return memberOf(args[0], method, [locales]);
  if (method === 'supportedLocalesOf') return memberOf(Reflect.get(Intl, kind), method, [locales, options]);
  if (kind === 'Locale') return memberOf(new Intl.Locale(String(locales), options), method, []);
  const formatter = formatterOf(kind, locales, options);
  return method === 'segment'
    ? segmentsOf(formatter as Intl.Segmenter, String(args[0]))
    : memberOf(formatter, method, args);
}

const optionsOf = (sent: IntlQuestion['options']): Options =>
  Object.fromEntries(Object.entries(sent).map(([name, value]) => [name, fromIntlValue(value)]));

/** All that may be asked. Any other member of these, such as `repeat` of a text, could take any time or memory. */
const QUESTIONS = new Set(
  Object.entries({
    ...Object.fromEntries(
      Object.entries(INTL_METHODS).map(([kind, own]) => [kind, [...own, 'resolvedOptions', 'supportedLocalesOf']]),
    ),
    Intl: ['getCanonicalLocales', 'supportedValuesOf'],
    Locale: [...LOCALE_PARTS, 'maximize', 'minimize', 'toString'],
    Date: Object.keys(DATE_METHODS),
    String: ['toLocaleLowerCase', 'toLocaleUpperCase'],
  }).flatMap(([kind, methods]) => methods.map((method) => `${kind}.${method}`)),
);

/** Gives `{value}`, and so `{}` for undefined. */
export function intl({ kind, method, locales, options, args }: IntlQuestion): Json {
  if (!QUESTIONS.has(`${kind}.${method}`)) throw new TypeError('Intl has no such method.');
  checkLength(JSON.stringify([locales, options]), 'settings', 'The text of the locales and options');
  checkLength(JSON.stringify(args), 'formatted', 'What is to be formatted or compared');
  return { value: answer(kind, method, locales.map(String), optionsOf(options), args.map(fromIntlValue)) as Json };
}

let latest: { settings: string; collator: Intl.Collator } | undefined;

/** Sorting asks this very often, so it has a short way of its own. `settings` is the JSON of locales and options. */
export function compare([settings, ...texts]: [settings: string, a: string, b: string]): number {
  checkLength(settings, 'settings', 'The text of the locales and options');
  for (const text of texts) checkLength(text, 'formatted', 'What is to be formatted or compared');
  if (latest?.settings !== settings) {
    const { locales, options }: IntlQuestion = JSON.parse(settings);
    latest = { settings, collator: formatterOf('Collator', locales.map(String), optionsOf(options)) as Intl.Collator };
  }
  return latest.collator.compare(...texts);
}
