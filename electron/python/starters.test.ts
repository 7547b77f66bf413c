import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, finish, git } from '#test/catalog';
import { ROOT } from '#test/environment';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { hostWithModel } from '#test/mock-provider-fixture';
import { writeFiles } from '#test/write-files';

async function use({ runs }, name, task, workdir, allow = []) {
  return runs.settled((await runs.start({ program: { name }, input: { task }, workdir, allow })).id);
}

/** A branch whose one commit changes the second line of a file. */
function repository() {
  const folder = tempFolder({ 'prix été.js': 'const a = 1;\nconst total = a + b;\n' });
  commitAll(folder);
  git(folder, 'checkout', '--quiet', '-b', 'feature');
  writeFiles(folder, { 'prix été.js': 'const a = 1;\nconst total = a - b;\n' });
  git(folder, 'commit', '--quiet', '--all', '--message', 'fix: subtract the discount');
  return folder;
}

test.each(['csv_check', 'release_notes', 'review_branch', 'tidy_folder', 'weekly_report'])(
  '%s has no diagnostics, and passes its own tests',
  async (name) => {
    const { events } = await finish(testHost().authoring.test({ path: join(ROOT, 'resources/starters', name) }));
    expect(events.at(-1)).toMatchObject({ kind: 'done', validation: { diagnostics: [] } });
  },
);

test('review_branch keeps only the findings that quote the diff, at their real line', async () => {
  const finding = { file: 'prix été.js', line: 40, severity: 'high' };
  const findings = [
    { ...finding, quote: 'const total = a - b;', problem: 'It subtracts.' },
    { ...finding, quote: 'eval(input)', problem: 'Invented.' },
  ];
  const { host, mock } = await hostWithModel([JSON.stringify({ findings })]);
  const { output } = await use(host, 'review_branch', 'main', repository());
  expect(mock.requests[0].raw).toContain('2 +const total = a - b;');
  expect(output).toMatch(/Findings: 1\. Dropped for quoting no changed line: 1.*High: `prix été.js:2`.*It subtracts/s);
  expect(output).not.toContain('Invented');
});

test('weekly_report composes release_notes, plans once, and works until the judge agrees', async () => {
  const plan = { effort: 'low', max_rounds: 2, timeout_s: 120, max_elapsed_s: 900, max_tokens: 30_000 };
  const judged = (verdict) => JSON.stringify({ verdict, reason: 'Cite it.', checklist: [verdict === 'met'] });
  const { host, mock } = await hostWithModel([
    JSON.stringify(plan),
    '{"specification": "A report.", "checklist": ["Cites commits"]}',
    ...['A draft.', judged('unmet')],
    ...[{ toolCalls: [{ name: 'git_show', arguments: { rev: 'HEAD' } }] }, 'The report.', judged('met')],
  ]);
  expect(await use(host, 'weekly_report', 'For sales', repository())).toMatchObject({ output: 'The report.', plan });
  expect(mock.requests[2].raw).toMatch(/For sales.*subtract the discount/);
  expect(mock.requests[5].raw).toContain('+const total = a - b;');
});

test('csv_check and tidy_folder work on real files with no model', async () => {
  const host = testHost();
  const workdir = tempFolder({ 'a b.csv': '\ufeffname,age\r\nAda,36\r\nshort\r\n', 'photo.png': '' });
  expect((await use(host, 'csv_check', 'a b.csv', workdir)).output).toMatch(/line 3/i);
  const { id, waits } = await use(host, 'tidy_folder', '', workdir, ['write']);
  expect(waits).toMatchObject([{ kind: 'question' }]);
  await host.runs.answer({ id, answer: { approved: true } });
  expect(await host.runs.settled(id)).toMatchObject({ status: 'completed' });
  expect(readdirSync(workdir, { recursive: true })).toContainEqual(expect.stringMatching(/.\/photo\.png$/));
});

test.each([
  ['csv_check', 'gone.csv', 'not_found', /gone\.csv does not exist/],
  ['csv_check', 'empty.csv', 'python_error', /^empty\.csv is empty/],
  ['release_notes', 'v9', 'git_failed', /^There is no tag, branch or commit "v9" .* Give a range/],
  ['review_branch', 'trunk', 'python_error', /^There is no tag, branch or commit "trunk"/],
  ['tidy_folder', 'gone', 'not_found', /gone does not exist/],
])('%s answers the mistake %j with a sentence', async (name, task, code, message) => {
  const { host } = await hostWithModel([]);
  const workdir = repository();
  writeFiles(workdir, { 'empty.csv': '' });
  expect((await use(host, name, task, workdir)).error).toEqual({ code, message: expect.stringMatching(message) });
});

test('csv_check reads a file of 16 MiB, although its JSON text is longer', async () => {
  const row = `"${'a""'.repeat(340)}",\n`;
  const workdir = tempFolder({
    'big.csv': `${'a,'.padEnd(row.length - 1, 'b')}\n${row.repeat(2 ** 24 / row.length - 1)}`,
  });
  expect((await use(testHost(), 'csv_check', 'big.csv', workdir)).output).toContain('16383 rows, 2 columns');
});

test('release_notes takes "last week" as a period, and says that a clone is shallow', async () => {
  const workdir = tempFolder();
  git(workdir, 'clone', '--quiet', '--depth=1', `file://${repository()}`, '.');
  const { output } = await use(testHost(), 'release_notes', 'last week', workdir);
  expect(output).toMatch(/1 commit in the last 7 days.*This is a shallow clone.*subtract the discount/s);
});
