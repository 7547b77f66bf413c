// The thread's own `Intl` does the work. It keeps nothing for a program, so each question names its formatter anew.

import { type IntlQuestion, type IntlValue, toIntlValue } from '#shared/formats/typescript/natives';
import { native, surroundings } from '../../core';

export type Settings = Pick<IntlQuestion, 'locales' | 'options'>;

export function localesIn(given: unknown): string[] {
  if (given === undefined) return [];
  if (given === null) throw new TypeError('A locale cannot be null. Leave it undefined for that of the run.');
  return (Array.isArray(given) ? given : [given]).map(String);
}

/** A copy, since a formatter does not change with the object that it was given. */
export function optionsIn(given: unknown): Record<string, IntlValue> {
  if (given === null) throw new TypeError('The options cannot be null.');
  const options: Record<string, IntlValue> = {};
  for (const name in given as object) options[name] = toIntlValue(Reflect.get(given as object, name));
  return options;
}

/** The run's locale comes last, so that no request falls back to the locale of the machine. */
export function settingsOf(kind: string, locales: unknown, given: unknown): Settings {
  const { locale, timeZone } = surroundings();
  const options = optionsIn(given);
  if (/^Date/.test(kind) && Reflect.get(Object(given), 'timeZone') === undefined) options.timeZone = timeZone;
  return { locales: [...localesIn(locales), locale], options };
}

export const ask = <Answer>(kind: string, settings: Settings, method: string, ...args: unknown[]): Answer =>
  native<{ value: Answer }>('intl', { kind, ...settings, method, args: args.map(toIntlValue) }).value;

export function comparerOf(settings: Settings): (a: unknown, b: unknown) => number {
  const text = JSON.stringify(settings);
  return (a, b) => native('compare', [text, `${a}`, `${b}`]);
}
