import { HTTP_TOKEN } from '#shared/tools/http';
import type { AbortSignal } from '../abort';
import { SHOWN, tag } from '../conventions';
import { Body, extract, shareContent, takeContent } from './body';
import { Headers } from './headers';

export interface Init {
  method?: string;
  headers?: object;
  body?: unknown;
  redirect?: RequestRedirect;
  integrity?: string;
  signal?: AbortSignal | null;
}

/** An address to take as it is: a connection's path, which the host resolves. */
export class Unresolved {
  constructor(readonly url: string) {}
}

function urlOf(input: unknown): string {
  if (input instanceof Request || input instanceof Unresolved) return input.url;
  const url = URL.parse(`${input}`);
  if (url) return url.href;
  throw new TypeError(`${JSON.stringify(`${input}`)} is not a whole URL. Start it with https://, or use a connection.`);
}

function methodOf(given: string): string {
  if (!HTTP_TOKEN.test(given)) throw new TypeError(`${JSON.stringify(given)} is not an HTTP method.`);
  return given.toUpperCase();
}

/** The requests whose type nobody chose: it is only what the standard gives to any text. */
export const untyped = new WeakSet<Request>();

export class Request extends Body {
  readonly url: string;
  readonly method: string;
  readonly headers: Headers;
  readonly redirect: RequestRedirect;
  readonly integrity: string;
  #signal?: AbortSignal | null;

  constructor(input: unknown, given?: Init | null) {
    const init = given ?? {};
    const base = input instanceof Request ? input : undefined;
    const url = urlOf(input);
    const method = methodOf(`${init.method ?? base?.method ?? 'GET'}`);
    const { content: own, type } = extract(init.body);
    const content = own ?? (base ? takeContent(base) : null);
    if (content !== null && (method === 'GET' || method === 'HEAD')) {
      throw new TypeError(`A ${method} request cannot have a body. Name a method such as POST.`);
    }
    super(content);
    this.url = url;
    this.method = method;
    this.headers = new Headers(init.headers ?? base?.headers);
    this.redirect = init.redirect ?? base?.redirect ?? 'follow';
    this.integrity = init.integrity ?? base?.integrity ?? '';
    this.#signal = init.signal === undefined && base ? base.#signal : init.signal;
    const takesType = type && !this.headers.has('content-type');
    if (takesType) this.headers.set('content-type', type);
    if (takesType || (base && !init.headers && untyped.has(base))) untyped.add(this);
  }

  get signal(): AbortSignal {
    this.#signal ??= new (require<typeof import('../events')>('../events').AbortController)().signal;
    return this.#signal;
  }

  clone(): Request {
    return new Request(this, { body: shareContent(this) });
  }

  [SHOWN](): unknown {
    return { method: this.method, url: this.url, headers: this.headers };
  }
}

tag({ Request });
