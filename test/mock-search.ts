// Brave, Tavily and SearXNG at the HTTP level, each as strict as its documentation.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const SEARCH_KEY = 'search-key-0123456789';

const TITLES = ['a', 'b', 'c'];
const hits = (query, excerpt) =>
  query === 'nothing' ? [] : TITLES.map((title) => ({ title, url: `https://example.com/${title}`, ...excerpt }));

const isCount = (count) => Number.isInteger(count) && count >= 1 && count <= 20;

function brave({ method, headers }, parameters) {
  const refuse = (code, detail, meta = {}) => [
    422,
    { type: 'ErrorResponse', error: { status: 422, code, detail, meta } },
  ];
  const invalid = (msg) => refuse('VALIDATION', 'Unable to validate request parameter(s)', { errors: [{ msg }] });
  const [query, count] = [parameters.get('q'), Number(parameters.get('count') ?? 20)];
  if (method !== 'GET') return [405, {}];
  if (headers['x-subscription-token'] !== SEARCH_KEY) {
    return refuse('SUBSCRIPTION_TOKEN_INVALID', 'The provided subscription token is invalid.');
  }
  if (!['application/json', '*/*'].includes(headers.accept) || !isCount(count)) return invalid('Input is not valid');
  if (!query || query.length > 400 || query.split(/\s+/).length > 50)
    return invalid('At most 400 characters and 50 words');
  const marked = parameters.get('text_decorations') === 'false' ? query : `<strong>${query}</strong>`;
  const results = hits(query, { description: `About ${marked}` }).slice(0, count);
  return [
    200,
    { type: 'search', query: { original: query }, ...(results.length > 0 && { web: { type: 'search', results } }) },
  ];
}

function tavily({ method, headers }, body) {
  const refuse = (status, error) => [status, { detail: { error } }];
  if (method !== 'POST') return [405, {}];
  if (headers.authorization !== `Bearer ${SEARCH_KEY}`) return refuse(401, 'Unauthorized: missing or invalid API key.');
  const { query, max_results = 5 } = headers['content-type'] === 'application/json' ? JSON.parse(body) : {};
  if (!query || !isCount(max_results)) return refuse(400, 'The request is not valid.');
  return [200, { query, results: hits(query, { content: `About ${query}`, score: 0.9 }).slice(0, max_results) }];
}

function searxng(parameters) {
  const query = parameters.get('q');
  if (parameters.get('format') !== 'json') return [200, '<!DOCTYPE html>'];
  return [200, { query, results: hits(query, { content: `About ${query}` }), unresponsive_engines: [] }];
}

/** Its own origin is a SearXNG. Answers in `faults`, as `[status, body, headers]`, are given first, each once. */
export async function startMockSearch() {
  const faults = [];
  const server = createServer(async (request, response) => {
    const { host, pathname, searchParams } = new URL(request.url, `http://${request.headers.host}`);
    const body = await text(request);
    const routes = {
      'api.search.brave.com/res/v1/web/search': () => brave(request, searchParams),
      'api.tavily.com/search': () => tavily(request, body),
      [`127.0.0.1:${port}/search`]: () => searxng(searchParams),
    };
    const [status, answer, headers] = faults.shift() ?? routes[host + pathname]?.() ?? [404, 'Page not found'];
    response.writeHead(status, headers).end(typeof answer === 'string' ? answer : JSON.stringify(answer));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  return { origin: `http://127.0.0.1:${port}`, faults, close: () => server.close().closeAllConnections() };
}
