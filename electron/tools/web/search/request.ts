import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '#shared/failure';
import { type Json, valueAt } from '#shared/json';
import type { Http } from '../../../network';
import { withinTime } from '../../profile/enforce';
import { readBody } from '../download';
import type { SearchConnection } from './connections';
import type { Found, Hit, SearchRequest } from './providers';

const TIMEOUT_MS = 30_000;
const MAX_ANSWER_BYTES = 4 * 2 ** 20;
const DETAIL_CHARACTERS = 300;

/** Brave's smallest plan takes one search a second, and an agent sends several at once. */
const RATE_LIMIT = { retries: 4, longestWaitSeconds: 5 };

/** Where Brave, Tavily and SearXNG put the words of an error, the most telling first. */
const DETAILS_AT = ['/error/meta/errors/0/msg', '/error/detail', '/detail/error', '/error'];

type Answer = { status: number; json: Json };

function jsonOrNull(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

async function ask(http: Http, { url, headers, body }: SearchRequest, signal: AbortSignal): Promise<Answer> {
  const init = { method: body ? 'POST' : 'GET', headers: { accept: 'application/json', ...headers }, body, signal };
  for (let retries = 0; ; retries++) {
    const response = await http.fetch(url, init);
    const { status } = response;
    const text = String(await readBody(response, `The answer of ${url.origin}`, MAX_ANSWER_BYTES));
    const seconds = Number(response.headers.get('retry-after') ?? 1);
    const mayWait = status === 429 && retries < RATE_LIMIT.retries && seconds <= RATE_LIMIT.longestWaitSeconds;
    if (!mayWait) return { status, json: jsonOrNull(text) };
    await sleep(seconds * 1000, undefined, { signal });
  }
}

function complaint({ status, json }: Answer, { provider, entry, variable }: SearchConnection): string {
  const { label, needs } = provider;
  const check = `Check ${variable ?? `the ${needs}`}`;
  if (needs === 'key') {
    // Brave answers a wrong key with 422, as it does a query that is too long.
    const isWrong = status === 401 || valueAt(json, '/error/code') === 'SUBSCRIPTION_TOKEN_INVALID';
    if (isWrong) return `${label} did not accept the API key. ${variable ? check : 'Enter a valid one in Settings'}`;
    if ([402, 432, 433].includes(status))
      return `Your ${label} plan is used up. Raise its limit, or use another provider`;
    if (status === 429) return `${label} is limiting your searches. Try again later`;
  } else {
    if (status === 403) return `${entry} does not give JSON. Add json to search.formats in its settings.yml`;
    if (status === 429)
      return `${entry} is turning programs away. Use an instance whose limiter lets this computer pass`;
    if (status === 404) return `${entry} has no search. ${check}: it should be that of SearXNG's home page`;
    if (status < 400) return `${entry} redirects. Use the address that it leads to`;
  }
  return status >= 500 ? `${label} is failing. Try again later` : `${label} refused the search`;
}

function refusal(answer: Answer, connection: SearchConnection): Failure {
  const { status, json } = answer;
  const said = DETAILS_AT.map((pointer) => valueAt(json, pointer)).find((each) => typeof each === 'string');
  const detail = said
    ? `: ${said.replaceAll(connection.entry, `[${connection.provider.needs}]`).slice(0, DETAIL_CHARACTERS)}`
    : '';
  return new Failure('http_error', `${complaint(answer, connection)}. (HTTP ${status}${detail})`, { data: { status } });
}

/** `warning` says why no hits may not mean that there is nothing to find. */
export async function search(
  http: Http,
  connection: SearchConnection,
  { query, count }: { query: string; count: number },
  signal = new AbortController().signal,
): Promise<{ hits: Hit[]; warning?: string }> {
  const { provider, entry } = connection;
  const request = provider.request(entry, query, count);
  const answer = await withinTime({ timeoutMs: TIMEOUT_MS, repeatable: true }, signal, (inner) =>
    ask(http, request, inner),
  );
  if (answer.status >= 300) throw refusal(answer, connection);
  let found: Found;
  try {
    found = provider.read(answer.json);
  } catch {
    throw new Failure('http_error', `${request.url.origin} did not answer with search results.`);
  }
  const { hits, failures = [] } = found;
  if (hits.length > 0 || failures.length === 0) return { hits: hits.slice(0, count) };
  // Most instances have an engine or two that fail all the time, so this is no failure of the search.
  return { hits, warning: `${provider.label} found nothing, but some of its engines failed (${failures.join('; ')}).` };
}
