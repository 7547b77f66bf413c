import { URL_PARTS, type UrlParts } from '#shared/formats/typescript/natives';
import { native } from '../core';
import { pairsIn, SHOWN, tag, unsupported, wellFormed } from './conventions';
import { type Pair, Pairs, valuesNamed, withPair } from './pairs';

/** Ties the parameters to their URL, and gives the function by which the URL passes on its new query. */
let tie: (parameters: URLSearchParams, onChange: () => void) => (query: string) => void;

const parseQuery = (query: string): Pair<string>[] => (query ? native('parseQuery', query) : []);

export class URLSearchParams extends Pairs<string> {
  #pairs: Pair<string>[];
  #onChange?: () => void;

  static {
    tie = (parameters, onChange) => {
      parameters.#onChange = onChange;
      return (query) => {
        parameters.#pairs = parseQuery(query);
      };
    };
  }

  constructor(init: unknown = '') {
    super();
    this.#pairs =
      typeof init === 'object'
        ? pairsIn(init ?? {}, 'URLSearchParams').map(([name, value]) => [wellFormed(name), wellFormed(value)])
        : parseQuery(wellFormed(init));
  }

  #change(pairs: Pair<string>[]): void {
    this.#pairs = pairs;
    this.#onChange?.();
  }

  get size(): number {
    return this.#pairs.length;
  }

  append(name: string, value: string): void {
    this.#pairs.push([wellFormed(name), wellFormed(value)]);
    this.#onChange?.();
  }

  set(name: string, value: string): void {
    this.#change(withPair(this.#pairs, [wellFormed(name), wellFormed(value)]));
  }

  delete(name: string, value?: string): void {
    const isMeant = matching(name, value);
    this.#change(this.#pairs.filter((pair) => !isMeant(pair)));
  }

  sort(): void {
    this.#change(this.#pairs.sort(([a], [b]) => Number(a > b) - Number(a < b)));
  }

  get(name: string): string | null {
    return this.getAll(name)[0] ?? null;
  }

  getAll(name: string): string[] {
    return valuesNamed(this.#pairs, wellFormed(name));
  }

  has(name: string, value?: string): boolean {
    return this.#pairs.some(matching(name, value));
  }

  *entries(): IterableIterator<Pair<string>> {
    for (let index = 0; index < this.#pairs.length; index++) yield [...(this.#pairs[index] as Pair<string>)];
  }

  override toString(): string {
    return native('writeQuery', this.#pairs);
  }
}

const matching =
  (name: string, value?: string) =>
  (pair: Pair<string>): boolean =>
    pair[0] === wellFormed(name) && (value === undefined || pair[1] === wellFormed(value));

const parse = (url: unknown, base?: unknown): UrlParts | null =>
  native('parseUrl', { url: `${url}`, base: base === undefined ? base : `${base}` });

function invalidUrl(url: unknown): TypeError {
  return Object.assign(new TypeError(`Invalid URL: ${JSON.stringify(`${url}`)}`), { code: 'ERR_INVALID_URL' });
}

export class URL {
  declare href: string;
  declare hash: string;
  declare search: string;
  declare readonly protocol: string;
  #parts: UrlParts;
  #parameters?: URLSearchParams;
  #passQuery?: (query: string) => void;
  /** Whether the parameters have changed since the query was written. A loop that appends then writes it once. */
  #isStale = false;

  static {
    for (const part of URL_PARTS) {
      Object.defineProperty(URL.prototype, part, {
        enumerable: true,
        configurable: true,
        get(this: URL) {
          return this.#current()[part];
        },
        set(this: URL, value: unknown) {
          if (part === 'origin') throw new TypeError("A URL's origin cannot be set. Set its protocol and host.");
          this.#parts = this.#with(this.#current(), part, `${value}`);
          this.#passQuery?.(this.#parts.search);
        },
      });
    }
  }

  constructor(url: unknown, base?: unknown) {
    const parts = parse(url, base);
    if (!parts) throw invalidUrl(url);
    this.#parts = parts;
  }

  static canParse(url: unknown, base?: unknown): boolean {
    return parse(url, base) !== null;
  }

  static parse(url: unknown, base?: unknown): URL | null {
    return URL.canParse(url, base) ? new URL(url, base) : null;
  }

  static createObjectURL(): never {
    throw unsupported('URL.createObjectURL', 'Pass the Blob itself.');
  }

  #with({ href }: UrlParts, part: string, value: string): UrlParts {
    const parts = part === 'href' ? parse(value) : native<UrlParts>('changeUrl', { href, part, value });
    if (!parts) throw invalidUrl(value);
    return parts;
  }

  #current(): UrlParts {
    if (this.#isStale) this.#parts = this.#with(this.#parts, 'search', `${this.#parameters}`);
    this.#isStale = false;
    return this.#parts;
  }

  get searchParams(): URLSearchParams {
    if (!this.#parameters) {
      this.#parameters = new URLSearchParams(this.search);
      this.#passQuery = tie(this.#parameters, () => {
        this.#isStale = true;
      });
    }
    return this.#parameters;
  }

  toString(): string {
    return this.href;
  }

  toJSON(): string {
    return this.href;
  }

  [SHOWN](): unknown {
    return this.href;
  }
}

tag({ URL, URLSearchParams });
