import { HTTP_TOKEN } from '#shared/tools/http';
import { pairsIn, SHOWN, tag } from '../conventions';
import { type Pair, Pairs } from '../pairs';

function nameOf(given: unknown): string {
  const name = `${given}`;
  if (!HTTP_TOKEN.test(name)) throw new TypeError(`${JSON.stringify(name)} cannot be the name of a header.`);
  return name.toLowerCase();
}

function checkedValue(name: string, given: unknown): string {
  const value = `${given}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, '');
  if (/[\0\r\n\u0100-\uffff]/.test(value)) {
    throw new TypeError(`The header "${name}" has a line break, or a character outside Latin-1, in its value.`);
  }
  return value;
}

export class Headers extends Pairs<string> {
  #values = new Map<string, string[]>();

  constructor(init: object = {}) {
    super();
    for (const [name, value] of pairsIn(init, 'Headers')) this.append(name as string, value as string);
  }

  append(name: string, value: string): void {
    const key = nameOf(name);
    this.#values.set(key, [...(this.#values.get(key) ?? []), checkedValue(name, value)]);
  }

  set(name: string, value: string): void {
    this.#values.set(nameOf(name), [checkedValue(name, value)]);
  }

  delete(name: string): void {
    this.#values.delete(nameOf(name));
  }

  get(name: string): string | null {
    const key = nameOf(name);
    return this.#values.get(key)?.join(key === 'cookie' ? '; ' : ', ') ?? null;
  }

  has(name: string): boolean {
    return this.#values.has(nameOf(name));
  }

  getSetCookie(): string[] {
    return [...(this.#values.get('set-cookie') ?? [])];
  }

  *entries(): IterableIterator<Pair<string>> {
    for (const name of [...this.#values.keys()].sort()) {
      const values = name === 'set-cookie' ? this.getSetCookie() : [this.get(name)];
      for (const value of values) if (value !== null) yield [name, value];
    }
  }

  override [SHOWN](): unknown {
    return Object.fromEntries(this);
  }
}

tag({ Headers });
