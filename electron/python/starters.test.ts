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
