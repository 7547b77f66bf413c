// The part of GitHub's REST API that issue_triage uses: https://docs.github.com/rest/issues
import { type ApiResponse, connection, Failure } from 'repertoire/program';

export interface Label {
  name: string;
  description: string | null;
}

export interface Issue {
  number: number;
  title: string;
  body?: string | null;
  html_url: string;
  state: 'open' | 'closed';
  labels: Label[];
  /** GitHub lists pull requests among the issues, and marks them with this. */
  pull_request?: object | null;
}

const ADVICE: Record<number, string> = {
  401: 'Replace the token of the connection "github".',
  403: 'The token needs to read and write the issues of this repository.',
  404: 'Check the name of the repository, and that the token has access to it.',
};

/** Throws an error status as a failure, whose code is `gone` for what has been deleted. */
export async function request(method: 'GET' | 'POST', url: string, json?: object): Promise<ApiResponse> {
  const content = json && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(json) };
  const response = await connection('github').fetch(url, { method, ...content });
  const { ok, status, statusText } = response;
  if (ok) return response;
  // An outage is answered with a page, and not with JSON.
  const { message } = await response.json<{ message: string }>().catch(() => ({ message: statusText }));
  const refusal = `GitHub answered ${status} (${message}) to ${method} ${url.split('?')[0]}.`;
  throw new Failure(status === 410 ? 'gone' : 'github_failed', `${refusal} ${ADVICE[status] ?? ''}`.trim());
}

/** Each item of a list. A page is fetched only when the one before it is used up. */
export async function* each<Item>(firstPage: string): AsyncGenerator<Item> {
  let url: string | undefined = firstPage;
  while (url) {
    const response = await request('GET', url);
    yield* await response.json<Item[]>();
    url = response.next;
  }
}
