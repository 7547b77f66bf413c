import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '#shared/limits';
import { changesOf, requestIn, runIn, sh, textIn, use } from '#test/changes';
import { CLEAN_ENV, ROOT } from '#test/environment';
import { tempFolder, writeFiles } from '#test/files';
import { testHost } from '#test/host';
import { call, colossus } from '#test/programs';
import { runOf, settle } from '#test/runs';
import { filesHolding, reading } from '#test/storage';
import { step } from '#test/workflows';
import { describeWaits } from '../runs/views/report';
import { packsIn } from './copies';
import { undoneSteps } from './undo/marks';

const FILES = { 'a.txt': 'one\n', 'dir/b.txt': 'two\n', 'dir/c.bin': new Uint8Array([0, 255, 1]) };
const append = (file_path: string, content: string) => use('write', { file_path, content, mode: 'append' });

test('every kind of change is recorded, by tools and by commands, and undo has what it needs', async () => {
  const host = testHost();
  const patch = '*** Begin Patch\n*** Add File: new/n.txt\n+new\n*** Delete File: a.txt\n*** End Patch';
  for (const [work, expected] of [
    [[use('write', { file_path: 'x/y/z.txt', content: 'z' })], ['added x/y/z.txt']],
    [[use('edit', { file_path: 'a.txt', old_string: 'one', new_string: 'uno' })], ['modified a.txt']],
    [
      [append('a.txt', '1'), append('a.txt', '2'), append('log', '1')],
      ['modified a.txt', 'added log'],
    ],
    [[use('apply_patch', { patch })], ['deleted a.txt', 'added new/n.txt']],
    [
      [use('move', { source: 'dir', destination: 'to/dir' })],
      ['moved dir/b.txt to/dir/b.txt', 'moved dir/c.bin to/dir/c.bin'],
    ],
    [[use('write', { file_path: 'a.txt', content: 'one\n' }), sh('cat a.txt; touch a.txt')], []],
    [[sh('rm -r dir')], ['deleted dir/b.txt', 'deleted dir/c.bin']],
    [
      [sh('chmod +x a.txt; ln -s /etc link; mkdir empty; mkfifo pipe')],
      ['modified a.txt', 'added empty', 'added link'],
    ],
    [[sh('echo x > t'), sh('rm t')], []],
    [[sh('cp -p a.txt .t; echo uno > a.txt; touch -r .t a.txt; rm .t')], ['modified a.txt']],
    [[append('a.txt', '1'), sh('echo 2 >> a.txt'), append('a.txt', '3')], ['modified a.txt']],
    [[sh('rm a.txt; exit 1')], ['deleted a.txt']],
    [[use('exec', { argv: ['mv', 'b.txt', '売 上.txt'], cwd: 'dir' })], ['moved dir/b.txt dir/売 上.txt']],
  ] as const) {
    const folder = tempFolder(FILES);
    const run = await runIn(host, folder, ...work);
    expect(await changesOf(host, run), JSON.stringify(work)).toEqual(expected);
    expect(await host.changes.undo(run)).toMatchObject({ ok: true });
    for (const [path, content] of Object.entries(FILES))
      expect(readFileSync(join(folder, path))).toEqual(Buffer.from(content));
  }
});

test('ignored folders are only noticed, an ignored file is kept, and Git is left as it was', async () => {
  const host = testHost();
  const ignored = { '.gitignore': '\uFEFFdist/\r\n.env\r\n', 'dist/a.js': '', 'node_modules/p/i.js': '' };
  const folder = tempFolder({ ...FILES, ...ignored, '.env': 'KEY=1\n' });
  execFileSync('sh', ['-c', 'git init -q && git add a.txt'], { cwd: folder });
  const git = () => execFileSync('sh', ['-c', 'find .git -type f | sort | xargs cksum'], { cwd: folder }).toString();
  const before = git();
  const run = await runIn(
    host,
    folder,
    sh('rm .env dist/a.js; echo 1 > node_modules/p/i.js; echo dir >> .gitignore; rm dir/b.txt'),
    sh(': > .gitignore; echo 1 > dist/b.js'),
    sh('true'),
  );
  expect(await changesOf(host, run)).toEqual(['deleted .env', 'modified .gitignore', 'deleted dir/b.txt']);
  expect((await host.changes.summary(run)).gaps).toEqual([
    expect.stringContaining('changed in dist,'),
    expect.stringContaining('changed in node_modules,'),
  ]);
  await host.changes.undo(run);
  expect(textIn(folder, '.env')).toBe('KEY=1\n');
  expect(git()).toBe(before);
});

test('a file that a command only brings into sight is not its own, and outlives an undo', async () => {
  const host = testHost();
  const folder = tempFolder({ ...FILES, '.gitignore': 'data/', 'data/only.csv': 'the only one' });
  const born = Date.now();
  await expect.poll(() => Date.now() - born).toBeGreaterThan(100);
  const run = await runIn(host, folder, sh('mv data/only.csv a.txt dir; echo more >> dir/a.txt; echo 1 > new'));
  expect(await changesOf(host, run)).toEqual(['deleted a.txt', 'added dir/a.txt', 'added new']);
  expect((await host.changes.undo(run)).remains).toContainEqual(expect.stringMatching(/^dir.only.csv seems to come/));
  expect(textIn(folder, 'dir/only.csv')).toBe('the only one');
});

test("a command in the home folder copies neither Repertoire's keys nor the user's", async () => {
  const folder = tempFolder({ ...FILES, 'data/secrets.json': '{"a":"of-repertoire"}' });
  const host = testHost({ home: join(folder, 'data'), env: { HOME: folder } });
  await runIn(host, folder, sh('mkdir .aws'));
  writeFiles(folder, { '.aws/credentials': 'of-the-user' });
  expect(await changesOf(host, await runIn(host, folder, sh('rm a.txt')))).toEqual(['deleted a.txt']);
  for (const text of ['of-repertoire', 'of-the-user']) expect(filesHolding(packsIn(host.home), text)).toEqual([]);
});

test('appends in a row share their records, and each is still a step that is undone', async () => {
  const host = testHost();
  const folder = tempFolder(FILES);
  const lines = Array.from({ length: 40 }, (_, index) => (index === 7 ? '' : `${index}\n`));
  const appends = lines.map((line) => append('a.txt', line));
  const run = await runIn(host, folder, ...appends.toSpliced(20, 0, sh('echo by command >> a.txt')));
  const whole = textIn(folder, 'a.txt');
  expect(await changesOf(host, run)).toEqual(['modified a.txt']);
  expect((await host.changes.diff({ id: run.id, path: 'a.txt' })).patch?.match(/^\+\w/gm)).toHaveLength(40);
  await host.changes.undo(run);
  expect(textIn(folder, 'a.txt')).toBe('one\n');
  expect(reading(host.home, (db) => undoneSteps(db, run.id)).size).toBeGreaterThanOrEqual(40);
  await host.changes.redo(run);
  expect(textIn(folder, 'a.txt')).toBe(whole);
});

test("what a person does while the run waits is not the run's, in the list or in the diff", async () => {
  const host = testHost();
  const folder = tempFolder(FILES);
  const { id } = await runIn(host, folder, sh('echo first >> a.txt'), step.approval('go'), sh('echo last >> a.txt'));
  writeFiles(folder, { 'a.txt': 'one\nfirst\nmine\n', 'mine.txt': 'mine', 'dir/b.txt': 'owt\n' });
  await settle(host, host.runs.answer({ id, answer: true }));
  expect(await changesOf(host, { id })).toEqual(['modified a.txt (changed_between)']);
  const { patch } = await host.changes.diff({ id, path: 'a.txt' });
  expect(patch?.match(/^\+\w+/gm)).toEqual(['+first', '+last']);
});

test("a child's changes are its own and its parent's, and the list of files names what commands did", async () => {
  const host = testHost();
  const workdir = tempFolder(FILES);
  const files = {
    ...colossus('parent', [sh('echo 1 > p'), call('c', 'child')]),
    ...colossus('child', [sh('rm a.txt')]),
  };
  const run = await runOf(host, files, { workdir, input: {}, allow: ['command'] });
  const child = (await host.runs.steps(run)).find(({ childRunId }) => childRunId)?.childRunId ?? '';
  expect(await changesOf(host, run)).toEqual(['deleted a.txt', 'added p']);
  expect(await changesOf(host, { id: child })).toEqual(['deleted a.txt']);
  expect(run).toMatchObject({ artifacts: [{ path: join(workdir, 'p') }], deleted: [join(workdir, 'a.txt')] });
  await host.changes.undo(run);
  const { artifacts, deleted } = await host.runs.show(run);
  expect([artifacts, deleted]).toEqual([[], undefined]);
  expect((await runIn(host, workdir, sh('mv a.txt z.txt'))).deleted).toBeUndefined();

  const many = await runIn(host, workdir, sh('touch $(seq 80)'));
  expect(many.artifacts.length).toBeLessThan(80);
  expect(many.changedMore).toBe(true);
});

test("a continued run's list of files names what the commands that it reuses did", async () => {
  const host = testHost();
  const folder = tempFolder(FILES);
  const command = sh('rm a.txt');
  const { id } = await runIn(host, folder, command, use('read', { file_path: 'missing' }));
  const { program } = requestIn(folder, command);
  expect((await settle(host, host.continuing.start({ id, program }))).deleted).toEqual([join(folder, 'a.txt')]);
});

test('equal bytes are copied once, a log costs only its length, and only their owner can read the copies', async () => {
  const host = testHost();
  const text = 'x'.repeat(100_000);
  for (const _ of [1, 2]) await runIn(host, tempFolder({ a: text, b: text }), sh('cp a c'), sh('rm a'));
  const logs = tempFolder();
  for (const _ of [1, 2])
    await runIn(host, logs, ...Array.from({ length: 10 }, () => append('log', 'y'.repeat(1_000))));
  const packs = readdirSync(packsIn(host.home)).map((name) => statSync(join(packsIn(host.home), name)));
  expect(packs.reduce((sum, { size }) => sum + size, 0)).toBe(120_000);
  expect([statSync(packsIn(host.home)), ...packs].filter(({ mode }) => mode & 0o077)).toEqual([]);
});

test('past a limit, the request for consent says that there is no undo, and the run says what is missing', async () => {
  const host = testHost();
  const sparse = (path: string, size: number) => {
    writeFileSync(path, '');
    truncateSync(path, size);
  };
  async function ask(folder: string, work: ReturnType<typeof sh>) {
    const { id, waits } = await settle(host, host.runs.start({ ...requestIn(folder, work), allow: [] }));
    const said = describeWaits([waits[0] as (typeof waits)[0]]).match(/There is no undo.*/)?.[0];
    return { said, run: await settle(host, host.runs.consent({ id, decision: 'once' })) };
  }

  expect((await ask(tempFolder(FILES), sh('rm a.txt'))).said).toBeUndefined();

  const folder = tempFolder(FILES);
  sparse(join(folder, 'big'), LIMITS.undoFileBytes + 1);
  const one = await ask(folder, sh('rm big a.txt'));
  expect(one.said).toBe('There is no undo for big, which is larger than 64 MiB.');
  expect(await host.changes.undo(one.run)).toMatchObject({ restored: ['a.txt'], conflicts: ['big'] });

  sparse(join(folder, 'big'), LIMITS.undoFileBytes + 1);
  expect((await ask(folder, use('write', { file_path: 'big', content: '' }))).said).toContain('for big,');

  for (let index = 0; index < 17; index++) sparse(join(folder, 'dir', `${index}`), LIMITS.undoFileBytes);
  expect((await ask(folder, use('move', { source: 'dir', destination: 'to' }))).said).toContain('for this move');
  const all = await ask(folder, sh('rm a.txt'));
  expect(all.said).toBe('There is no undo for this command: the folder holds more than 1024 MiB of files.');
  expect(all.run.status).toBe('completed');
  expect((await host.changes.summary(all.run)).gaps).toEqual([expect.stringContaining('were not recorded')]);
});

test('a step whose "before" cannot be copied does not start, and one whose result cannot be says so', async () => {
  const host = testHost();
  await runIn(host, tempFolder(), sh('true'));
  // Every copy then fails, as on a full disk.
  symlinkSync('nowhere/at/all', packsIn(host.home));
  const folder = tempFolder(FILES);
  for (const work of [sh('rm a.txt'), use('write', { file_path: 'a.txt', content: '' })]) {
    expect((await runIn(host, folder, work)).error?.message).toContain('Nothing was done, because');
    expect(textIn(folder, 'a.txt')).toBe('one\n');
  }
  for (const work of [sh('echo 1 > new'), append('new', '1')]) {
    const run = await runIn(host, tempFolder(), work);
    expect(run.status).toBe('completed');
    expect(await changesOf(host, run)).toEqual(['added new']);
    expect((await host.changes.summary(run)).gaps).toEqual([expect.stringContaining('could not be copied')]);
    expect((await host.runs.step({ id: run.id, number: 1 })).binding.warning).toContain('may not be recorded whole');
  }
});

/** The built command, started through `wrapper`. */
function runThrough(wrapper: string[], home: string, folder: string, command: string, ...flags: string[]) {
  const { path } = requestIn(folder, sh(command)).program as { path: string };
  const cli = [process.execPath, join(ROOT, 'out/repertoire.cjs'), 'run', path, '--workdir', folder, ...flags];
  const [program = '', ...args] = [...wrapper, ...cli];
  return spawnSync(program, args, { env: { ...CLEAN_ENV, REPERTOIRE_HOME: home }, encoding: 'utf8' }).stdout;
}

test('a command still runs when the disk has no room for a copy of its folder, and its consent says so', () => {
  const [home, folder] = [tempFolder(), tempFolder({ ...FILES, big: new Uint8Array(30 * 2 ** 20) })];
  const smallDisk = ['bwrap', '--dev-bind', '/', '/', '--size', String(32 * 2 ** 20), '--tmpfs', home];
  expect(runThrough(smallDisk, home, folder, 'rm big')).toContain('the disk has no room for a copy');
  runThrough(smallDisk, home, folder, 'rm big', '--allow', 'command');
  expect(readdirSync(folder)).toEqual(['a.txt', 'dir']);
});

test('files that a command makes readable or unreadable are neither added nor deleted', async () => {
  const [host, folder] = [testHost(), tempFolder({ 'shut/a': 'a', 'open/b': 'b' })];
  chmodSync(join(folder, 'shut'), 0o644);
  const asAnyone = process.getuid?.() === 0 ? ['setpriv', '--bounding-set', '-dac_override,-dac_read_search'] : [];
  const said = runThrough(asAnyone, host.home, folder, 'chmod 755 shut; chmod 644 open', '--allow=command', '--json');
  chmodSync(join(folder, 'open'), 0o755);
  expect(await changesOf(host, { id: JSON.parse(said).run_id })).toEqual(['modified open', 'modified shut']);
});
