import { INTL_METHODS } from '#shared/formats/typescript/natives';
import { tag } from '../conventions';
import { ask, comparerOf, localesIn, optionsIn, type Settings, settingsOf } from './ask';
import { Locale } from './locale';

type Kind = keyof typeof INTL_METHODS;
type Segment = { segment: string; index: number; isWordLike?: boolean };

const settings = new WeakMap<object, Settings>();

/** These are functions in their own right, so that `list.sort(collator.compare)` works. */
const BOUND = ['DateTimeFormat.format', 'NumberFormat.format', 'Collator.compare'];

/** A line break ends every kind of segment, so a text can be taken a line at a time. */
function segmentsOf(given: Settings, input: string): object {
  function* all(): Generator<Segment & { input: string }> {
    for (const { 0: line, index: start } of input.matchAll(/[^\n]*\n|[^\n]+/g)) {
      for (const { segment, index, ...rest } of ask<Segment[]>('Segmenter', given, 'segment', line)) {
        yield { segment, index: start + index, input, ...rest };
      }
    }
  }
  function containing(at = 0): Segment | undefined {
    for (const each of all()) if (at >= each.index && at < each.index + each.segment.length) return each;
    return undefined;
  }
  return { [Symbol.iterator]: all, containing };
}

function settingsIn(formatter: object, kind: Kind, method: string): Settings {
  const given = settings.get(formatter);
  if (!given) throw new TypeError(`${method} was called on something that is not an Intl.${kind}.`);
  return given;
}

function answer(kind: Kind, formatter: object, method: string, args: unknown[]): unknown {
  const given = settingsIn(formatter, kind, method);
  if (kind === 'Segmenter' && method === 'segment') return segmentsOf(given, `${args[0]}`);
  if (kind === 'ListFormat') return ask(kind, given, method, [...((args[0] ?? []) as string[])]);
  if (kind !== 'DateTimeFormat') return ask(kind, given, method, ...args.slice(0, 2));
  // With no date, the thread would read its own clock.
  const dates = method.includes('Range') ? args.slice(0, 2) : [args[0] === undefined ? Date.now() : args[0]];
  return ask(kind, given, method, ...dates.map((date) => (date === undefined ? date : Number(date))));
}

/** A function and not a class, since `Intl.DateTimeFormat()` may be called without `new`. */
function formatterClass(kind: Kind): unknown {
  function Formatter(locales?: unknown, options?: unknown): object {
    const formatter = Object.create((new.target ?? Formatter).prototype);
    settings.set(formatter, settingsOf(kind, locales, options));
    // Bad options are refused here, and not at the first use.
    answer(kind, formatter, 'resolvedOptions', []);
    return formatter;
  }
  for (const method of [...INTL_METHODS[kind], 'resolvedOptions']) {
    function value(this: object, ...args: unknown[]): unknown {
      return answer(kind, this, method, args);
    }
    function get(this: object): unknown {
      return kind === 'Collator' ? comparerOf(settingsIn(this, kind, method)) : value.bind(this);
    }
    const property = BOUND.includes(`${kind}.${method}`) ? { get } : { value, writable: true };
    Object.defineProperty(Formatter.prototype, method, { ...property, configurable: true });
  }
  Formatter.supportedLocalesOf = (locales: unknown, options?: unknown): string[] =>
    ask(kind, { locales: localesIn(locales), options: optionsIn(options) }, 'supportedLocalesOf');
  tag({ [`Intl.${kind}`]: Formatter });
  return Object.defineProperty(Formatter, 'name', { value: kind });
}

const intl = {
  ...Object.fromEntries(Object.keys(INTL_METHODS).map((kind) => [kind, formatterClass(kind as Kind)])),
  Locale,
  getCanonicalLocales: (locales: unknown): string[] =>
    ask('Intl', { locales: localesIn(locales), options: {} }, 'getCanonicalLocales'),
  supportedValuesOf: (key: string): string[] => ask('Intl', { locales: [], options: {} }, 'supportedValuesOf', key),
  [Symbol.toStringTag]: 'Intl',
};

export { intl as Intl };
