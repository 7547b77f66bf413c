import { stringifyJson } from '#shared/json';
import { isSuccess } from '#shared/tools/http';
import { SHOWN, tag } from '../conventions';
import { Body, extract, shareContent } from './body';
import { Headers } from './headers';

type Init = { status?: number; statusText?: string; headers?: object };

export const hasNoBody = (status: number): boolean => [204, 205, 304].includes(status);

export class Response extends Body {
  readonly status: number;
  readonly statusText: string;
  readonly headers: Headers;
  readonly url: string = '';
  readonly redirected: boolean = false;
  readonly type: ResponseType = 'default';

  constructor(body?: unknown, init?: Init | null) {
    const status = Number(init?.status ?? 200);
    if (!(status >= 200 && status <= 599)) throw new RangeError(`A status is from 200 to 599, and not ${status}.`);
    const { content, type } = extract(body);
    if (content !== null && hasNoBody(status)) throw new TypeError(`A response with the status ${status} has no body.`);
    super(content);
    this.status = status;
    this.statusText = `${init?.statusText ?? ''}`;
    this.headers = new Headers(init?.headers);
    if (type && !this.headers.has('content-type')) this.headers.set('content-type', type);
  }

  static json(value: unknown, init?: Init): Response {
    const text = stringifyJson(value);
    if (text === undefined) throw new TypeError(`Response.json cannot write ${typeof value} as JSON.`);
    const headers = new Headers(init?.headers);
    if (!headers.has('content-type')) headers.set('content-type', 'application/json');
    return new Response(text, { status: init?.status, statusText: init?.statusText, headers });
  }

  static redirect(url: string, status = 302): Response {
    if (![301, 302, 303, 307, 308].includes(status)) throw new RangeError(`${status} is not the status of a redirect.`);
    return new Response(null, { status, headers: { location: new URL(url).href } });
  }

  static error(): Response {
    return Object.assign(new Response(), { status: 0, type: 'error' });
  }

  get ok(): boolean {
    return isSuccess(this.status);
  }

  clone(): Response {
    return Object.assign(new Response(shareContent(this)), this, { headers: new Headers(this.headers) });
  }

  [SHOWN](): unknown {
    return { status: this.status, url: this.url, headers: this.headers };
  }
}

tag({ Response });
