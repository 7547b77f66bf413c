import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { within, workflow } from '#test/catalog';
import { runCli } from '#test/cli';
import { type Files, tempFolder, writeFiles } from '#test/files';
import { packageFiles } from '#test/python';
import { onTerminal } from '#test/terminal';

async function bound(files: Files) {
  const options = { home: tempFolder(), cwd: tempFolder(within('work', files)) };
  const run = (line: string) => runCli(line.split(' '), options);
  await run('sources bind work --authorize');
  return { options, work: join(options.cwd, 'work'), run };
}

test.each(['greet', 'work/p.yaml'])('%s is revoked while its files are absent, and stays so', async (typed) => {
  const { run, work } = await bound({ 'p.yaml': workflow('greet') });
  rmSync(join(work, 'p.yaml'));
  expect(await run(`sources revoke ${typed}`)).toMatchObject({ exit: 0, stdout: expect.stringContaining('p.yaml') });
  writeFiles(work, { 'p.yaml': workflow('greet') });
  expect((await run('run greet --json')).json).toMatchObject({ code: 'revoked' });
  expect((await run('sources revoke never --json')).json).toMatchObject({ code: 'not_found' });
});

test('twins are named by their paths', async () => {
  const { run, work } = await bound({ 'greet.yaml': workflow('greet') });
  writeFiles(work, { 'backup.yaml': workflow('greet') });
  expect((await run('sources authorize greet')).stderr).toContain(`\n  ${join(work, 'backup.yaml')}`);
  expect((await run('sources authorize work/backup.yaml')).stdout).toMatch(/ambiguous .*backup\.yaml/);
  await run('sources revoke work/backup.yaml');
  expect((await run('workflows show greet --json')).json).toMatchObject({
    usable: true,
    path: join(work, 'greet.yaml'),
  });
});

test('a program that asks for more is authorized again by its name, beside a backup', async () => {
  const { run, work } = await bound({ 'greet.yaml': workflow('greet') });
  const wider = workflow('greet', { capabilities: ['filesystem.write'] });
  writeFiles(work, { 'greet.yaml': wider, 'backup.yaml': wider });
  expect((await run('sources authorize greet')).stdout).toMatch(/usable +write .*greet\.yaml/);
});

test("a starter's name is taken after a yes, and the starter stays reachable", async () => {
  const { run, options } = await bound(within('csv_check', packageFiles('csv_check')));
  expect((await run('sources authorize csv_check --json')).json).toMatchObject({
    code: 'starter_name',
    error: expect.stringContaining('--yes'),
  });
  const terminal = onTerminal(['sources', 'authorize', 'csv_check'], options);
  await terminal.type('Take the name? [y/N]', 'y\n');
  expect(await terminal.exit).toBe(0);

  const { programs } = (await run('workflows list CSV-check --json')).json;
  expect(programs.map(({ reference, source, usable }) => [reference, source.label, usable]).sort()).toEqual([
    ['csv_check', 'work', true],
    ['starters:csv_check', 'Starters', true],
  ]);
  expect((await run('run csv-check')).stderr).toContain('Did you mean csv_check?');
});

test('unpublishing names the callers that it stops, and where the history is', async () => {
  const { run, options } = await bound({ 'caller.yaml': workflow('caller', { calls: ['greet@1'] }) });
  writeFiles(options.cwd, { 'greet.yaml': workflow('greet') });
  const { revision } = (await run('workflows register greet.yaml --json')).json;
  const { json } = await run('workflows unpublish greet --json');
  expect(json).toMatchObject({ ok: true, revision, broken: ['caller'] });
  expect((await run('workflows unpublished')).stdout).toContain(json.repository);
});
