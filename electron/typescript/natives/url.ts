import { URL_PARTS, type UrlParts } from '#shared/formats/typescript/natives';
import { checkLength } from './limits';

const partsOf = (url: URL): UrlParts => Object.fromEntries(URL_PARTS.map((part) => [part, url[part]])) as UrlParts;

export function parseUrl({ url, base }: { url: string; base?: string }): UrlParts | null {
  checkLength(url + (base ?? ''), 'url', 'The URL');
  const parsed = URL.parse(url, base);
  return parsed && partsOf(parsed);
}

export function changeUrl({ href, part, value }: { href: string; part: keyof UrlParts; value: string }): UrlParts {
  for (const text of [href, value]) checkLength(text, 'url', 'The URL');
  return partsOf(Object.assign(new URL(href), { [part]: value }));
}

export function parseQuery(query: string): [string, string][] {
  checkLength(query, 'query', 'The query');
  return [...new URLSearchParams(query)];
}

export function writeQuery(pairs: [string, string][]): string {
  checkLength(pairs.join(), 'query', 'The query');
  return String(new URLSearchParams(pairs));
}
