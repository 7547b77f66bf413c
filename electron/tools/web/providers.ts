import { Failure } from '#shared/failure';

export type SearchRequest = { url: URL; headers?: Record<string, string>; body?: string };

export interface SearchProvider {
  name: string;
  /** Setting it in the environment turns the provider on. */
  variable: string;
  request(setting: string, query: string, count: number): SearchRequest;
  /** Where the hits are in its answer, as a JSON pointer. */
  hitsAt: string;
}

const PROVIDERS: SearchProvider[] = [
  {
    name: 'searxng',
    variable: 'SEARXNG_URL',
    request(address, q) {
      if (!/^https?:/.test(address) || !URL.canParse(address)) {
        throw new Failure('no_search_provider', 'SEARXNG_URL must be an http or https URL.');
      }
      return { url: new URL(`${address.replace(/\/$/, '')}/search?${new URLSearchParams({ q, format: 'json' })}`) };
    },
    hitsAt: '/results',
  },
  {
    name: 'brave',
    variable: 'BRAVE_API_KEY',
    request: (key, q, count) => ({
      url: new URL(
        `https://api.search.brave.com/res/v1/web/search?${new URLSearchParams({ q, count: String(count) })}`,
      ),
      headers: { 'x-subscription-token': key },
    }),
    hitsAt: '/web/results',
  },
  {
    name: 'tavily',
    variable: 'TAVILY_API_KEY',
    request: (key, query, count) => ({
      url: new URL('https://api.tavily.com/search'),
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ query, max_results: count }),
    }),
    hitsAt: '/results',
  },
];

export function searchKeys(env: NodeJS.ProcessEnv): Record<string, string> {
  const keyed = PROVIDERS.filter(({ variable }) => variable.endsWith('_KEY') && env[variable]);
  return Object.fromEntries(keyed.map(({ name, variable }) => [name, env[variable] ?? '']));
}

export const canSearch = (env: NodeJS.ProcessEnv): boolean => PROVIDERS.some(({ variable }) => env[variable]);

/** The provider of that name, or else the first that is set up. */
export function chooseProvider(env: NodeJS.ProcessEnv, name?: string): SearchProvider & { setting: string } {
  const candidates = PROVIDERS.filter((provider) => name === undefined || provider.name === name);
  for (const provider of candidates) {
    const setting = env[provider.variable];
    if (setting) return { ...provider, setting };
  }
  const remedy =
    candidates.length > 0
      ? `Set ${candidates.map(({ variable }) => variable).join(' or ')} in the environment.`
      : `The providers are ${PROVIDERS.map((provider) => provider.name).join(', ')}.`;
  throw new Failure('no_search_provider', `Web search${name ? ` with ${name}` : ''} is not set up. ${remedy}`);
}
