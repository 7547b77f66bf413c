// A part of GitHub's REST API at the HTTP level. Authentication, paging, redirects, rate limits and errors are as in
// https://docs.github.com/en/rest/using-the-rest-api. It is stricter about content types, and its issues are smaller.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const GITHUB_TOKEN = 'ghp_StandIn0123456789abcdefghijklmnopqrs';

const REPOSITORY_ID = 1296269;
const REPOSITORY = new RegExp(`^/(?:repos/acme/site|repositories/${REPOSITORY_ID})(/.*)$`);
const FORMER_NAME = '/repos/acme/old-site/';

const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

const refusal = (status, message, headers = {}) => [
  status,
  { message, documentation_url: 'https://docs.github.com/rest', status: String(status) },
  headers,
];

/** GitHub's links name a repository by its id, and keep the rest of the query. */
function pageOf(items, url, base, list = 'issues') {
  const size = Math.min(Number(url.searchParams.get('per_page')) || 30, 100);
  const [page, last] = [Number(url.searchParams.get('page')) || 1, Math.ceil(items.length / size)];
  const linkTo = ([rel, number]) => {
    const query = new URLSearchParams(url.searchParams);
    query.set('page', number);
    return `<${base}/repositories/${REPOSITORY_ID}/${list}?${query}>; rel="${rel}"`;
  };
  const links = Object.entries({
    ...(page > 1 && { prev: page - 1 }),
    ...(page < last && { next: page + 1, last }),
    ...(page > 1 && { first: 1 }),
  });
  const headers = links.length > 0 ? { link: links.map(linkTo).join(', ') } : {};
  return [200, items.slice((page - 1) * size, page * size), headers];
}

/** Unlike GitHub, it gives the oldest first unless it is asked for the newest. */
function listed(issues, { searchParams }) {
  const state = searchParams.get('state') ?? 'open';
  const wanted = issues.filter((issue) => !issue.deleted && ['all', issue.state].includes(state));
  return searchParams.get('direction') === 'desc' ? wanted.reverse() : wanted;
}

function parsed(body) {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

/**
 * Serves the repository acme/site, whose issues are numbered from 1:
 * `GET /user`, `GET /repos/acme/site/labels`, `GET|POST …/issues`, `GET|PATCH …/issues/N`,
 * `POST …/issues/N/labels|comments`. An issue is gone once its `deleted` is set. With `readOnly`, the token cannot write.
 * It was once named acme/old-site. `prefix` puts them under a path, as GitHub Enterprise does with /api/v3.
 */
export async function startMockGitHub({ issues: count = 5, token = GITHUB_TOKEN, prefix = '', readOnly = false } = {}) {
  const newIssue = (number, title) => ({ id: 1000 + number, number, title, state: 'open', labels: [], comments: 0 });
  const issues = Array.from({ length: count }, (_, index) => newIssue(index + 1, `Issue ${index + 1}`));
  const labels = [
    { name: 'bug', description: 'Something is broken' },
    { name: 'question', description: null },
  ];
  const [requests, comments, limits, holds] = [[], [], [], []];

  function route(method, url, sent) {
    const path = url.pathname.startsWith(`${prefix}/`) ? url.pathname.slice(prefix.length) : '';
    if (method === 'GET' && path === '/user') return [200, { login: 'octocat', id: 1 }];
    if (path.startsWith(FORMER_NAME)) {
      const location = `${github.url}/repositories/${REPOSITORY_ID}/${path.slice(FORMER_NAME.length)}${url.search}`;
      return [method === 'GET' ? 301 : 307, { message: 'Moved Permanently', url: location }, { location }];
    }
    const inRepository = REPOSITORY.exec(path)?.[1] ?? '';
    const issue = issues[Number(/^\/issues\/(\d+)/.exec(inRepository)?.[1]) - 1];
    const invalid = refusal(422, 'Invalid request.');
    if (issue?.deleted) return refusal(410, 'This issue was deleted');
    if (readOnly && method !== 'GET') return refusal(403, 'Resource not accessible by personal access token');
    switch (`${method} ${issue ? inRepository.replace(/\d+/, 'N') : inRepository}`) {
      case 'GET /issues':
        return pageOf(listed(issues, url), url, github.url);
      case 'GET /labels':
        return pageOf(labels, url, github.url, 'labels');
      case 'POST /issues':
        if (typeof sent?.title !== 'string') return invalid;
        issues.push(newIssue(issues.length + 1, sent.title));
        return [201, issues.at(-1), { location: `${github.url}/repos/acme/site/issues/${issues.length}` }];
      case 'GET /issues/N':
        return [200, issue];
      case 'PATCH /issues/N':
        return [200, Object.assign(issue, { title: sent?.title ?? issue.title, state: sent?.state ?? issue.state })];
      case 'POST /issues/N/labels': {
        const names = sent?.labels ?? sent;
        if (!Array.isArray(names) || names.length === 0 || names.some((name) => typeof name !== 'string'))
          return invalid;
        issue.labels = [...new Set([...issue.labels.map(({ name }) => name), ...names])].map((name) => ({ name }));
        return [200, issue.labels];
      }
      case 'POST /issues/N/comments':
        if (typeof sent?.body !== 'string') return invalid;
        issue.comments++;
        comments.push({ id: comments.length + 1, issue: issue.number, body: sent.body });
        return [201, comments.at(-1)];
      default:
        return refusal(404, 'Not Found');
    }
  }

  function answer(request) {
    const { method, headers, body, json } = request;
    if (!headers['user-agent'])
      return [403, 'Request forbidden by administrative rules. Please make sure your request has a User-Agent header.'];
    // A stranger is not told that a private repository exists.
    if (!headers.authorization)
      return request.url === `${prefix}/user` ? refusal(401, 'Requires authentication') : refusal(404, 'Not Found');
    if (/^(?:Bearer|token) (.+)$/i.exec(headers.authorization)?.[1] !== github.token)
      return refusal(401, 'Bad credentials');
    const due = limits.findIndex(({ when }) => when(request));
    if (due >= 0) {
      const [{ status, retryAfter, primary }] = limits.splice(due, 1);
      const spent = { 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': inSeconds(retryAfter) };
      if (primary) return refusal(status, 'API rate limit exceeded for user ID 1.', spent);
      return refusal(status, 'You have exceeded a secondary rate limit.', { 'retry-after': retryAfter });
    }
    if (body && !/^application\/(vnd\.github\+)?json\b/.test(headers['content-type']))
      return refusal(415, 'Unsupported Media Type');
    if (body && json === undefined) return refusal(400, 'Problems parsing JSON');
    return route(method, new URL(request.url, github.url), json);
  }

  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return;
    const request = { method: incoming.method, url: incoming.url, headers: incoming.headers, body, json: parsed(body) };
    const [status, reply, headers] = answer(request);
    requests.push({ ...request, status });
    if (request.method !== 'GET' && status < 300) await holds.shift()?.(response);
    const isText = typeof reply === 'string';
    const type = `${isText ? 'text/html' : 'application/json'}; charset=utf-8`;
    const quota = { 'x-ratelimit-limit': 5000, 'x-ratelimit-remaining': 4999, 'x-ratelimit-reset': inSeconds(3600) };
    response
      .writeHead(status, { 'content-type': type, ...quota, ...headers })
      .end(isText ? reply : JSON.stringify(reply));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const github = {
    /** The base URL of a connection to it. */
    url: `http://127.0.0.1:${server.address().port}${prefix}`,
    /** The one that it accepts. Set another to revoke it. */
    token,
    issues,
    labels,
    comments,
    /** Each as `{method, url, headers, body, json, status}`, where `url` is the path and query. */
    requests,
    /** The requests other than GET, whatever their answer. */
    changes: () => requests.filter(({ method }) => method !== 'GET'),
    /** Refuses the next request that `when` accepts, once. `retryAfter` is in seconds. `primary` is the hourly limit. */
    limitOnce({ when = (_request) => true, retryAfter = 1, status = 429, primary = false } = {}) {
      limits.push({ when, retryAfter, status, primary });
    },
    /** The next change is made, and `arrived` resolves, but its reply waits for `release`, or is lost by `drop`. */
    holdChange() {
      let arrive = (_response) => {};
      let release = (_value?) => {};
      const arrived = new Promise((resolve) => (arrive = resolve));
      const released = new Promise((resolve) => (release = resolve));
      holds.push((response) => {
        arrive(response);
        return released;
      });
      return { arrived: arrived.then(() => {}), release, drop: async () => void (await arrived).destroy() };
    },
    close: () => void server.close().closeAllConnections(),
  };
  return github;
}
