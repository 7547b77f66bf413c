import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll } from '#test/catalog';
import { ROOT } from '#test/environment';
import { tempFolder, writeFiles } from '#test/files';
import { testHost } from '#test/host';
import { hostWithModel } from '#test/mock-provider-fixture';
import { runOf, settle } from '#test/runs';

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
  expect((await start(host, 'repo_preflight.yaml', workdir, {})).output).toMatchObject({
    findings: { status: expect.stringContaining('a.txt') },
    blocked: expect.stringContaining('Not ready'),
  });
});

test('document_review saves the review once it is approved, and nothing once the document is withdrawn', async () => {
  const { host, mock } = await hostWithModel(({ raw }) => (raw.includes('two lists') ? '# Review' : 'A remark.'));
  const workdir = tempFolder({ 'plan.md': 'Sales will triple.' });
  const review = (notes) =>
    start(host, 'document_review/document_review.process.json', workdir, { document: 'plan.md', notes });
  const run = await approveAndAllow(host, await review('notes.md'));
  expect([run.status, readFileSync(run.artifacts[0].path, 'utf8')]).toEqual(['completed', '# Review']);
  expect(mock.requests.map(({ raw }) => raw.includes('Sales will triple.'))).toEqual([true, true, false]);

  const { id } = await review('other.md');
  expect((await settle(host, host.runs.signal({ id, type: 'document.withdrawn' }))).status).toBe('cancelled');
  expect(filesIn(workdir)).toEqual(['notes.md', 'plan.md']);
});
