import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll } from '#test/catalog';
import { ROOT } from '#test/environment';
import { tempFolder, writeFiles } from '#test/files';
import { testHost } from '#test/host';
import { hostWithModel } from '#test/mock-provider-fixture';
import { runOf, settle } from '#test/runs';
import { reportRun } from '../views/report';

const start = (host, file, workdir, input) =>
  runOf(host, {}, { program: { path: join(ROOT, 'resources/starters', file) }, workdir, input });

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name).slice(folder.length + 1))
    .sort();

async function approveAndAllow(host, { id }) {
  await settle(host, host.runs.answer({ id, answer: true }));
  return settle(host, host.runs.consent({ id, decision: 'run' }));
}

test('tidy_folder moves nothing until approved, overwrites nothing, and can be undone', async () => {
  const host = testHost();
  const workdir = tempFolder({ 'a 茶.pdf': 'new', 'Documents/a 茶.pdf': 'old', 'b.PNG': '', 'c.unknown': '' });
  const before = filesIn(workdir);
  const asking = await start(host, 'tidy_folder', workdir, {});
  expect(asking.waits[0].question.details).toBe('a 茶.pdf → Documents/a 茶 (2).pdf\nb.PNG → Images/b.PNG');
  expect(filesIn(workdir)).toEqual(before);

  expect((await approveAndAllow(host, asking)).output).toContain('Moved 2 of 2 files.');
  const after = filesIn(workdir);
  const undoList = after.pop();
  expect(after).toEqual(['Documents/a 茶 (2).pdf', 'Documents/a 茶.pdf', 'Images/b.PNG', 'c.unknown']);

  await approveAndAllow(host, await start(host, 'tidy_folder', workdir, { task: undoList }));
  expect(filesIn(workdir)).toEqual([...before, undoList]);
  expect(readFileSync(join(workdir, 'a 茶.pdf'), 'utf8')).toBe('new');
});

test('tidy_folder takes one Deny for an answer', async () => {
  const host = testHost();
  const workdir = tempFolder({ 'a.png': '', 'b.png': '' });
  async function decide(...decisions) {
    const { id } = await start(host, 'tidy_folder', workdir, {});
    let run = await settle(host, host.runs.answer({ id, answer: true }));
    for (const decision of decisions) run = await settle(host, host.runs.consent({ id, decision }));
    return run;
  }
  expect((await decide('deny')).error).toEqual({
    code: 'python_error',
    message: expect.stringMatching(/^Nothing was moved, .* written\. Consent was refused/),
  });
  expect((await decide('once', 'deny')).output).toContain('Moved 0 of 2 files.');
});

test('repo-preflight signs off a clean repository, and blocks one with a conflict', async () => {
  const host = testHost();
  const workdir = tempFolder({ 'README.md': '# TODO: more\n' });
  commitAll(workdir);
  const { id } = await start(host, 'repo_preflight.yaml', workdir, { must_have: ['README.md'] });
  expect((await settle(host, host.runs.answer({ id, answer: true }))).output).toMatchObject({
    findings: { todos: expect.stringContaining('README.md:1'), conflicts: '' },
    ready: 'Ready to ship.',
  });

  writeFiles(workdir, { 'a.txt': `${'<'.repeat(7)} HEAD\n` });
  const { output, report } = await start(host, 'repo_preflight.yaml', workdir, {});
  expect(report).toMatch(/^Not ready.*### conflicts\n\n```\na\.txt:1/s);
  expect(output).toMatchObject({
    findings: { status: expect.stringContaining('a.txt') },
    blocked: expect.stringContaining('Not ready'),
  });
});

test('document_review saves the review once it is approved, and nothing once the document is withdrawn', async () => {
  const { host, mock } = await hostWithModel(({ raw }) => (raw.includes('two lists') ? '# Review' : 'A remark.'));
  const workdir = tempFolder({ 'plan.md': 'Sales will triple.' });
  const review = (notes) =>
    start(host, 'document_review/document_review.process.json', workdir, { document: 'plan.md', notes });
  const asking = await review('notes.md');
  expect(asking.waits[0].question.details.review).toEqual({ text: '# Review' });
  const run = await approveAndAllow(host, asking);
  expect([run.status, readFileSync(run.artifacts[0].path, 'utf8')]).toEqual(['completed', '# Review']);
  expect(mock.requests.map(({ raw }) => raw.includes('Sales will triple.'))).toEqual([true, true, false]);
  expect(reportRun(run)).toMatchObject({
    text: '# Review\n\nAppended to notes.md.',
    json: { output: { results: { read: 'Sales will triple.', review: { text: '# Review', usage: {} } } } },
  });

  await approveAndAllow(host, await review('notes.md'));
  expect(readFileSync(join(workdir, 'notes.md'), 'utf8')).toBe('# Review\n\n---\n\n# Review');

  const { id } = await review('other.md');
  expect((await settle(host, host.runs.signal({ id, type: 'document.withdrawn' }))).status).toBe('cancelled');
  expect(filesIn(workdir)).toEqual(['notes.md', 'plan.md']);
});
