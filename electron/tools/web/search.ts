import { z } from 'zod';
import { Failure } from '#shared/failure';
import { type Json, valueAt } from '#shared/json';
import type { Http } from '../../network';
import { defineTool, positive } from '../builtin';
import { withinTime } from '../profile/enforce';
import { requireDestination } from './addresses';
import { readBody } from './download';
import { chooseProvider, type SearchRequest } from './providers';

const TIMEOUT_MS = 30_000;
const MAX_ANSWER_BYTES = 4 * 2 ** 20;

const hits = z
  .array(
    z.object({ title: z.string(), url: z.string(), content: z.string().nullish(), description: z.string().nullish() }),
  )
  .default([]);

async function ask(http: Http, { url, headers, body }: SearchRequest, signal: AbortSignal): Promise<string> {
  const response = await http.fetch(url, { method: body ? 'POST' : 'GET', headers, body, signal });
  const answer = String(await readBody(response, 'The answer', MAX_ANSWER_BYTES));
  if (response.ok) return answer;
  const hint = [401, 403].includes(response.status) ? ' Check the key, or that SearXNG allows the json format.' : '';
  throw new Failure('http_error', `${url.origin} answered ${response.status} ${response.statusText}.${hint}`);
}

function parseHits(answer: string, pointer: string, origin: string): z.infer<typeof hits> {
  try {
    return hits.parse(valueAt(JSON.parse(answer) as Json, pointer));
  } catch {
    throw new Failure('http_error', `${origin} did not answer with search results.`);
  }
}

export const webSearch = defineTool(
  'Search the web. Gives the title, URL and an excerpt of each result.',
  { query: z.string().min(1), num_results: positive.max(20).default(8), provider: z.string().optional() },
  ({ query, num_results, provider: name }, { env, http, profile }) => {
    const provider = chooseProvider(env, name);
    const request = provider.request(provider.setting, query, num_results);
    const { origin } = request.url;
    requireDestination(profile, request.url);
    return {
      need: { resource: origin },
      preview: async () => ({ title: `Search the web through ${origin}`, kind: 'text', text: query }),
      async run(outer) {
        const answer = await withinTime({ timeoutMs: TIMEOUT_MS, repeatable: true }, outer, (signal) =>
          ask(http, request, signal),
        );
        const entries = parseHits(answer, provider.hitsAt, origin)
          .slice(0, num_results)
          .map((hit, index) => `${index + 1}. ${hit.title}\n${hit.url}\n${hit.content ?? hit.description ?? ''}`);
        return { value: entries.join('\n\n') };
      },
    };
  },
);
