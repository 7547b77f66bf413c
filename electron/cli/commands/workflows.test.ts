import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testedWorkflow, within, workflow } from '#test/catalog';
import { runCli } from '#test/cli';
import { type Files, tempFolder } from '#test/files';
import { packageFiles } from '#test/python';

function shell(files: Files) {
  const options = { home: tempFolder(), cwd: tempFolder(files) };
  return { ...options, run: (line: string) => runCli(line.split(' '), options) };
}

test('validate prints one line of sorted JSON, and leaves the data folder without a database', async () => {
  const { run, home } = shell(within('demo', packageFiles('demo')));
  const { exit, json, stdout } = await run('workflow validate ./demo --json');
  expect([exit, stdout.split('\n').length]).toEqual([0, 2]);
  expect(json).toMatchObject({
    ok: true,
    format: 'python',
    workflow_id: 'demo',
    executed_tests: false,
    metadata: { name: 'demo' },
  });
  expect(Object.keys(json)).toEqual(Object.keys(json).sort());
  expect(readdirSync(home)).not.toContain('repertoire.db');
});

test('a broken rule shows its line with a caret, and each failure has its type', async () => {
  const { run } = shell({
    ...within('demo', packageFiles('demo', 'def work(task):\r\n    import os\r\n')),
    ...within('torn', { ...packageFiles('torn'), 'pyproject.toml': '[project' }),
  });
  const { exit, stderr } = await run('workflows validate demo');
  expect(exit).toBe(1);
  expect(stderr).toMatch(/demo\/steps\/work\.py:2:5: error .*\n {4}2 \| {5}import os\n {6}\| {5}\^\n/);

  const types = { demo: 'InvalidWorkflow', torn: 'TOMLDecodeError', absent: 'FileNotFoundError' };
  for (const [path, type] of Object.entries(types)) {
    expect((await run(`workflows validate ${path} --json`)).json).toMatchObject({
      ok: false,
      error: expect.any(String),
      error_type: type,
      executed_tests: false,
    });
  }
});

test('new, test and publish report as they go', async () => {
  const { run } = shell(testedWorkflow('bad', 'one', 'two'));
  await run('workflows new demo --format python');
  const tested = { ok: true, executed_tests: true, sandboxed: true, test_output: expect.stringContaining('passed') };
  expect((await run('workflows test demo --json')).json).toMatchObject(tested);
  expect((await run('workflows publish demo --json')).json).toMatchObject({
    ...tested,
    revision: expect.stringMatching(/^[0-9a-f]{40}$/),
  });
  expect(await run('workflows publish bad.yaml --json')).toMatchObject({
    exit: 1,
    json: { ok: false, error_type: 'InvalidWorkflow', error: expect.stringContaining('says it') },
  });
});

test('register records the hash and provenance that show prints', async () => {
  const { run, cwd } = shell({ 'w.yaml': workflow('release') });
  const digest = createHash('sha256').update(workflow('release')).digest('hex');
  expect((await run('workflow register w.yaml --json')).json).toMatchObject({
    ok: true,
    digest,
    executed_tests: false,
  });
  expect((await run('workflow show release 1 --json')).json).toMatchObject({
    digest,
    provenance: join(cwd, 'w.yaml'),
    tested: false,
  });
  expect((await run('workflow show release 2 --json')).exit).toBe(1);
});

test('sources decide what list calls usable', async () => {
  const { run } = shell(
    within('work', { 'a.yaml': workflow('a'), 'b.yaml': workflow('b'), 'c.yaml': `${workflow('c')}x: [` }),
  );
  await run('sources bind work --authorize');
  await run('sources revoke b');
  await run('sources bind work --authorize');
  await run('workflows favorite a');
  const { programs } = (await run('workflows list --json')).json;
  expect(programs.filter(({ name }: { name: string }) => name.length === 1)).toMatchObject([
    { name: 'a', format: 'colossus', summary: 'Says one', tags: [], favorite: true, usable: true },
    { name: 'b', usable: false, reason: 'Its authorization was revoked.' },
    { name: 'c', usable: false, reason: expect.stringContaining('c.yaml') },
  ]);
  await run('sources unbind work');
  expect((await run('sources list --json')).json).toEqual({ sources: [] });
});
