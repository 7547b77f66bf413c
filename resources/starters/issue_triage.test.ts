import { Failure } from 'repertoire/program';
import { beforeEach, expect, mock, test } from 'repertoire/test';
import type { Issue } from './github';
import triage from './issue_triage.program';

const repo = 'acme/site';
const BUG = { name: 'bug', description: 'Something is broken' };

const issue = (number: number, rest?: Partial<Issue>): Issue => ({
  number,
  title: `Issue ${number}`,
  html_url: `https://github.com/acme/site/issues/${number}`,
  state: 'open',
  labels: [],
  ...rest,
});

const github = (route: string, ...answers: object[]) => mock.connection('github').fetch(route, ...answers);
const refusal = (status: number, message: string): Response => Response.json({ message }, { status });

beforeEach(() => {
  github('/repos/acme/site/labels', [BUG, { name: 'question', description: null }]);
  github('/repos/acme/site/issues', [issue(2), issue(1)]);
  github('/repos/acme/site/issues/*', issue(0));
  mock.llm('bug');
  mock.approve(true);
});

test('labels only the issues that have no label, after showing the list', async () => {
  github('/repos/acme/site/issues', [issue(4), issue(3, { pull_request: {} }), issue(2, { labels: [BUG] }), issue(1)]);
  const added = github('POST /repos/acme/site/issues/4/labels', []);
  const asked = mock.approve(true);
  mock.llm('question', '(no label)');

  expect(await triage({ repo })).toMatch(/^Labelled 1 of 2 issues.*Issue 4 \| question.*Issue 1 \| \*None chosen/s);
  expect(asked).toHaveBeenCalledWith('Label 1 issue in acme/site?', '#4  question  Issue 4');
  expect(added.mock.calls).toMatchObject([[{ json: { labels: ['question'] } }]]);
});

test('changes nothing when it is refused', async () => {
  mock.approve(false);
  expect(await triage({ repo })).toBe('Nothing changed.');
});

test('reads pages until it has enough, and takes an issue once', async () => {
  const page = (issues: Issue[], next: number): Response =>
    Response.json(issues, { headers: { link: `</repositories/1/issues?page=${next}>; rel="next"` } });
  github('/repos/acme/site/issues', page([issue(9)], 2));
  github('/repositories/1/issues?page=2', page([issue(9), issue(8), issue(7)], 3));
  const asked = mock.approve(false);
  await triage({ repo, limit: 2 });
  expect(asked.mock.lastCall?.[1]).toBe('#9  bug  Issue 9\n#8  bug  Issue 8');
});

test("offers only the labels that were asked for, in the repository's spelling", async () => {
  const asked = mock.llm('(no label)');
  expect(await triage({ repo, labels: ['BUG'] })).toBe(
    'The model chose no label for 2 unlabelled issues. Nothing changed.',
  );
  expect(Object.keys(asked.mock.lastCall?.[1]?.choices)).toEqual(['bug', '(no label)']);
  await expect(triage({ repo, labels: ['bugs'] })).rejects.toThrow('no label "bugs". It has bug, question.');
});

test('goes on past an issue that confuses the model', async () => {
  mock.llm(new Failure('invalid_output', 'That is not a choice.'), 'bug');
  github('POST /repos/acme/site/issues/1/labels', []);
  expect(await triage({ repo })).toContain('Labelled 1 of 2 issues');
});

test.each([
  ['labelled', issue(2, { labels: [BUG] })],
  ['closed', issue(2, { state: 'closed' })],
  ['deleted', refusal(410, 'This issue was deleted')],
])('leaves alone an issue that was %s meanwhile', async (_, answer) => {
  github('/repos/acme/site/issues/2', answer);
  github('POST /repos/acme/site/issues/1/labels', []);
  expect(await triage({ repo })).toMatch(/^Labelled 1 of 2 issues.*Issue 2 \| \*Left alone/s);
});

test.each([
  [refusal(403, 'Resource not accessible'), 'The token needs to read and write'],
  [new Response('<html>', { status: 502 }), 'GitHub answered 502 (Bad Gateway)'],
])('stops at an error, and says how far it got', async (answer, words) => {
  github('POST /repos/acme/site/issues/*/labels', [], answer);
  const run = triage({ repo });
  await expect(run).rejects.toThrow('Stopped at #1, with 1 issue labelled.');
  await expect(run).rejects.toThrow(words);
});
