import { existsSync, readdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changesOf, requestIn, runIn, sh, startIn, textIn, until, use } from '#test/changes';
import { runCli } from '#test/cli';
import { background, noProcessIn } from '#test/crashing';
import { tempFolder, writeFiles } from '#test/files';
import { testHost } from '#test/host';
import { colossus } from '#test/programs';
import { runOf, settle } from '#test/runs';
import { query, reading } from '#test/storage';
import { step } from '#test/workflows';
import { CHANGES_FOLDER } from './copies';
import { holding, undoing } from './locks';
import { undoneSteps } from './undo/marks';

const newFolder = () => tempFolder({ 'a.txt': 'one\n', 'sub/s.txt': 'sub\n', 'node_modules/x': '' });
const made = (folder: string, path: string) => expect.poll(() => existsSync(join(folder, path))).toBe(true);
const letGo = (folder: string, name: string) => writeFiles(folder, { [`node_modules/${name}`]: '' });
const write = (file_path: string, content: string) => use('write', { file_path, content });

test("another run's work during a command is left out when it is known, and named as doubtful when it is not", async () => {
  const host = testHost();
  const elsewhere = testHost({ home: host.home });
  for (const [other, place, work, ofLong, ofOther] of [
    [host, '', write('sub/b', 'b'), [], ['added sub/b']],
    [elsewhere, 'sub', write('b', 'b'), [], ['added b']],
    [host, '', sh('echo b > sub/b'), ['added sub/b (shared)'], ['added sub/b (shared)']],
    [elsewhere, '', sh('echo b > sub/b'), ['added sub/b (shared)'], ['added sub/b (shared)']],
    [elsewhere, 'sub', sh('echo b > b'), ['added sub/b (shared)'], ['added b (shared)']],
  ] as const) {
    const folder = newFolder();
    const long = await startIn(host, folder, sh(`echo early > early; ${until('go')}; echo late > late`));
    await made(folder, 'early');
    const short = await runIn(other, join(folder, place), work);
    letGo(folder, 'go');
    await host.runs.settled(long.id);
    expect(await changesOf(host, long)).toEqual(['added early', 'added late', ...ofLong]);
    expect(await changesOf(host, short)).toEqual(ofOther);
    await host.changes.undo(long);
    expect(readdirSync(join(folder, 'sub'))).toContain('b');
  }
});

test("a command and another run's write to one file each get their part, and neither undoes the other's", async () => {
  const host = testHost();
  const folder = newFolder();
  const long = await startIn(
    host,
    folder,
    sh(`echo early >> a.txt; touch t; ${until('go')}; echo late >> a.txt; rm t`),
  );
  await made(folder, 't');
  await runIn(host, folder, use('write', { file_path: 'a.txt', content: 'other\n', mode: 'append' }));
  letGo(folder, 'go');
  await host.runs.settled(long.id);
  expect(await changesOf(host, long)).toEqual(['modified a.txt (changed_between)']);
  expect((await host.changes.diff({ id: long.id, path: 'a.txt' })).patch?.match(/^\+\w+/gm)).toEqual([
    '+early',
    '+late',
  ]);
});

test('overlapping calls of one run give one clean change for each path', async () => {
  const host = testHost();
  const workdir = newFolder();
  const append = (content: string) => use('write', { file_path: 'a.txt', content, mode: 'append' });
  const branches = [
    [sh(`echo 1 >> a.txt; touch node_modules/began; ${until('go')}; echo 5 >> a.txt`)],
    [
      sh(`${until('began')}; echo 2 >> a.txt`),
      append('3\n'),
      write('new/n', 'n'),
      sh('echo 4 >> a.txt; touch node_modules/go'),
    ],
    ...['x', 'y', 'z'].map((line) => [use('write', { file_path: 'new/log', content: line, mode: 'append' })]),
  ];
  const files = colossus('both', [step.parallel('all', 5, ...branches)], { maxConcurrency: 5 });
  const run = await runOf(host, files, { workdir, input: {}, allow: ['write', 'command'] });
  expect(textIn(workdir, 'a.txt')).toBe('one\n1\n2\n3\n4\n5\n');
  expect(await changesOf(host, run)).toEqual(['modified a.txt', 'added new/log', 'added new/n']);
  expect(await host.changes.undo(run)).toMatchObject({ ok: true });
  expect([textIn(workdir, 'a.txt'), existsSync(join(workdir, 'new'))]).toEqual(['one\n', false]);
});

test('a command that is cancelled or runs out of time has its changes', async () => {
  const host = testHost();
  const folder = newFolder();
  const cancelled = await startIn(host, folder, sh(`rm a.txt; touch t; ${until('never')}`));
  await made(folder, 't');
  await settle(host, host.runs.cancel(cancelled));
  expect(await changesOf(host, cancelled)).toEqual(['deleted a.txt', 'added t']);

  const late = await runIn(host, folder, use('bash', { command: `rm t; ${until('never')}`, timeout: 1_000 }));
  expect(late.status).toBe('uncertain');
  expect(await changesOf(host, late)).toEqual(existsSync(join(folder, 't')) ? [] : ['deleted t']);
});

test("after a kill the command's changes are there to undo, and a person's later work is not among them", async () => {
  const [home, folder] = [tempFolder(), newFolder()];
  const { program } = requestIn(folder, write('w', 'w'), sh(`rm a.txt; touch t; ${until('never')}`));
  const path = (program as { path: string }).path;
  const running = background(['run', path, '--workdir', folder, '--allow', 'write,command'], { home });
  await made(folder, 't');
  await running.kill();
  await noProcessIn(folder);

  // Its last sign of life is put at a known time, and the write is as if its result had not been stored.
  const marks = join(home, CHANGES_FOLDER, 'at-work');
  const [mark = ''] = readdirSync(marks).sort();
  const lastBeat = new Date();
  utimesSync(join(marks, mark), lastBeat, lastBeat);
  query(home, 'UPDATE changes SET after = NULL, recorder = ?', mark);
  await expect.poll(() => Date.now() - lastBeat.getTime()).toBeGreaterThan(400);
  writeFiles(folder, { mine: 'mine' });

  const host = testHost({ home });
  const [{ id } = { id: '' }] = await host.runs.list({});
  expect((await host.runs.show({ id })).deleted).toEqual([join(folder, 'a.txt')]);
  const { changes } = (await runCli(['runs', 'diff', id, '--json'], { home })).json;
  expect(changes).toMatchObject([
    { path: 'a.txt', change: 'deleted', patch: expect.stringContaining('\n-one\n') },
    { path: 'mine', note: expect.any(String) },
    { path: 't', change: 'added' },
    { path: 'w', change: 'added', patch: expect.stringContaining('\n+w\n') },
  ]);
  await settle(host, host.runs.cancel({ id }));
  expect(await host.changes.undo({ id })).toMatchObject({ restored: ['a.txt', 't', 'w'], conflicts: ['mine'] });
});

test('a command that waits for an undo says so, and does not take it for its own work', async () => {
  const host = testHost();
  const folder = newFolder();
  const told = new Promise((resolve) => host.events.subscribe((event) => event.kind === 'copying' && resolve(event)));
  const run = await holding(undoing(host.home), async () => {
    const { id } = await startIn(host, folder, sh('touch t'));
    expect(await told).toEqual({ kind: 'copying', id, folder });
    writeFiles(folder, { 'sub/s.txt': 'put back' });
    return { id };
  });
  await host.runs.settled(run.id);
  expect(await changesOf(host, run)).toEqual(['added t']);
});

test("a run that appends all through another's commands has its lines alone, also when it is killed", async () => {
  const host = testHost();
  const folder = newFolder();
  const program = `import { write } from 'repertoire/program';
    /** Logs. */
    export default async function () { for (;;) await write('log', 'line\\n', { mode: 'append' }); }`;
  const path = join(tempFolder({ 'log.program.ts': program }), 'log.program.ts');
  const running = background(['run', path, '--workdir', folder, '--allow', 'write'], { home: host.home });
  await made(folder, 'log');
  const [{ id } = { id: '' }] = await host.runs.list({});
  expect(await changesOf(host, await runIn(host, folder, sh('touch t'), sh('touch u')))).toEqual([
    'added t',
    'added u',
  ]);
  await running.kill();

  await settle(host, host.runs.cancel({ id }));
  const lines = textIn(folder, 'log').length / 'line\n'.length;
  expect(await host.changes.undo({ id, shared: true })).toMatchObject({ ok: true, restored: ['log'] });
  expect(reading(host.home, (db) => undoneSteps(db, id)).size).toBeGreaterThanOrEqual(lines);
  expect(existsSync(join(folder, 'log'))).toBe(false);
});

test('a folder that is moved away during a command is said to be', async () => {
  const host = testHost();
  const [folder, moved] = [newFolder(), join(tempFolder(), 'moved')];
  const run = await startIn(host, folder, sh(`touch t; ${until('go')}`));
  await made(folder, 't');
  renameSync(folder, moved);
  letGo(moved, 'go');
  await host.runs.settled(run.id);
  expect((await host.changes.summary(run)).gaps).toContainEqual(expect.stringContaining('was moved or deleted'));
});

test('copies that someone has removed are made again', async () => {
  const host = testHost();
  const folder = newFolder();
  await runIn(host, folder, sh('true'));
  await host.changeLog.close();
  rmSync(join(host.home, CHANGES_FOLDER), { recursive: true });
  expect(await host.changes.undo(await runIn(host, folder, sh('rm a.txt')))).toMatchObject({ restored: ['a.txt'] });
});
