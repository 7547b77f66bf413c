import { z } from 'zod';
import type { SearchProvider } from '#shared/contract/web-search';
import { Failure } from '#shared/failure';

export type SearchRequest = { url: URL; headers?: Record<string, string>; body?: string };

export type Hit = { title: string; url: string; excerpt: string };

/** `failures` are of the engines that a provider asks in its turn. */
export type Found = { hits: Hit[]; failures?: string[] };

export interface ProviderSpec extends Pick<SearchProvider, 'name' | 'label' | 'needs' | 'website'> {
  /** Setting it in the environment connects the provider. */
  variable: string;
  /** `entry` is the key or the address. */
  request(entry: string, query: string, count: number): SearchRequest;
  /** Throws if the answer is not one with search results. */
  read(answer: unknown): Found;
}

function hitsOf(results: unknown): Hit[] {
  const text = z.string().nullish();
  const hits = z.array(z.object({ title: text, url: text, content: text, description: text })).parse(results);
  return hits.flatMap(({ title, url, content, description }) =>
    url ? { title: title ?? '', url, excerpt: content ?? description ?? '' } : [],
  );
}

/** Where the environment connects several, the first is used. */
export const PROVIDERS: ProviderSpec[] = [
  {
    name: 'searxng',
    label: 'SearXNG',
    needs: 'address',
    website: 'https://docs.searxng.org/admin/installation.html',
    variable: 'SEARXNG_URL',
    request: (address, q) => ({
      url: new URL(`${address.replace(/\/+$/, '')}/search?${new URLSearchParams({ q, format: 'json' })}`),
    }),
    read(answer) {
      const { results, unresponsive_engines } = z
        .object({ results: z.unknown(), unresponsive_engines: z.array(z.array(z.string())).catch([]) })
        .parse(answer);
      return { hits: hitsOf(results), failures: unresponsive_engines.map((failure) => failure.join(': ')) };
    },
  },
  {
    name: 'brave',
    label: 'Brave Search',
    needs: 'key',
    website: 'https://api-dashboard.search.brave.com',
    variable: 'BRAVE_API_KEY',
    request(key, q, count) {
      // Decorations are HTML tags around the words that matched.
      const query = new URLSearchParams({ q, count: String(count), result_filter: 'web', text_decorations: 'false' });
      return {
        url: new URL(`https://api.search.brave.com/res/v1/web/search?${query}`),
        headers: { 'x-subscription-token': key },
      };
    },
    read(answer) {
      // When nothing is found, `web` is left out.
      const { type, web } = z.object({ type: z.string().nullish(), web: z.looseObject({}).nullish() }).parse(answer);
      return { hits: !web && type === 'search' ? [] : hitsOf(web?.results) };
    },
  },
  {
    name: 'tavily',
    label: 'Tavily',
    needs: 'key',
    website: 'https://app.tavily.com',
    variable: 'TAVILY_API_KEY',
    request: (key, query, count) => ({
      url: new URL('https://api.tavily.com/search'),
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ query, max_results: count }),
    }),
    read: (answer) => ({ hits: hitsOf(z.looseObject({}).parse(answer).results) }),
  },
];

export function providerNamed(name: string): ProviderSpec {
  const provider = PROVIDERS.find((each) => each.name === name);
  if (provider) return provider;
  const names = PROVIDERS.map((each) => each.name).join(', ');
  throw new Failure('no_search_provider', `There is no search provider named "${name}". The providers are ${names}.`);
}
