import { LOCALE_PARTS } from '#shared/formats/typescript/natives';
import { SHOWN, tag } from '../conventions';
import { ask, optionsIn } from './ask';

export class Locale {
  #tag: string;

  static {
    const getter = (name: string) =>
      function (this: Locale) {
        return this.#ask(name);
      };
    for (const part of LOCALE_PARTS) Object.defineProperty(Locale.prototype, part, { get: getter(part) });
    // The standard has since made methods of what Node 20 has as properties.
    for (const part of LOCALE_PARTS.slice(LOCALE_PARTS.indexOf('calendars'))) {
      const name = part.replace(/./, (first) => `get${first.toUpperCase()}`);
      Object.defineProperty(Locale.prototype, name, { value: getter(part) });
    }
  }

  constructor(name: string | Locale, options?: object) {
    if (name === undefined) throw new TypeError('Intl.Locale needs the name of a locale, such as en-US.');
    this.#tag = ask('Locale', { locales: [`${name}`], options: optionsIn(options) }, 'toString');
  }

  #ask<Answer>(member: string): Answer {
    return ask('Locale', { locales: [this.#tag], options: {} }, member);
  }

  maximize(): Locale {
    return new Locale(this.#ask('maximize'));
  }

  minimize(): Locale {
    return new Locale(this.#ask('minimize'));
  }

  toString(): string {
    return this.#tag;
  }

  [SHOWN](): unknown {
    return this.#tag;
  }
}

tag({ 'Intl.Locale': Locale });
