import { readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '#shared/limits';
import { runCli } from '#test/cli';
import { continued, GRANTS } from '#test/continuing';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { call, colossus, hold, typescript } from '#test/programs';
import { comment, connectGitHub, ISSUES, request } from '#test/requests';
import { failsWith, logged, release, requestFor, runOf, settle } from '#test/runs';
import { bashSteps, byHand, changed, folderAfter, treeOf } from '#test/undo';
import { openDataFolder } from '../../storage/open';
import { packsIn } from '../copies';
import { undoneSteps } from './marks';

const codes = ({ reasons }: { reasons: { path: string; code: string }[] }) =>
  reasons.map(({ path, code }) => `${path} ${code}`);

test('a move is one change, a folder stands for what is in it, and an unknown path refuses all', async () => {
  const host = testHost();
  const { id, workdir, before } = await changed(
    host,
    'echo 1 > old; echo 2 > café',
    'mkdir -p out/deep empty; mv old out/new; echo 3 > out/deep/file; echo 4 >> café',
  );
  const listed = await host.changes.list({ id });
  expect(listed.map(({ change, from, path }) => [change, from, path].join(' '))).toEqual([
    'modified  café',
    'added  empty',
    'added  out/deep/file',
    'moved old out/new',
  ]);
  const undo = async (...paths: string[]) => (await host.changes.undo({ id, paths })).restored;
  for (const path of ['other', '../old', '']) await failsWith(undo('old', path), 'unknown_change');
  expect(await undo('old')).toEqual(['out/new']);
  expect(await undo('./out/')).toEqual(['out/deep/file']);
  expect(Object.keys(treeOf(workdir))).toEqual(['café', 'empty', 'old']);
  expect(await undo('café'.normalize('NFD'), join(workdir, 'empty'))).toEqual(['café', 'empty']);
  expect(treeOf(workdir)).toEqual(before);
  expect(await host.changes.undo({ id })).toMatchObject({ ok: true, restored: [] });
});

test('whatever someone else has done to a path since, it stays, and the rest is undone', async () => {
  const host = testHost();
  const outside = folderAfter('echo 2 > f');
  const cases = [
    ['echo 1 > f', 'echo 2 > f', 'echo 3 > f', 'f changed_since'],
    ['echo 1 > f', 'echo 2 > f', 'chmod +x f', 'f changed_since'],
    ['echo 1 > f', 'echo 2 > f', 'rm f', 'f changed_since'],
    ['echo 1 > f', 'echo 2 > f', `ln -sf '${outside}/f' f`, 'f changed_since'],
    ['echo 1 > f', 'rm f', 'mkfifo f', 'f changed_since'],
    ['echo 1 > f', 'mv f g', 'echo 3 > f', 'g changed_since'],
    ['echo 1 > f', 'mv f g', 'echo 3 > g', 'g changed_since'],
    ['echo 1 > f', 'mv f g', 'rm g', 'g changed_since'],
    ['mkdir d; echo 1 > d/f', 'echo 2 > d/f', `rm -r d; ln -s '${outside}' d`, 'd/f blocked'],
    ['mkdir d', 'echo 2 > d/f', `rm -r d; ln -s '${outside}' d`, 'd/f blocked'],
    ['mkdir d; echo 1 > d/g', 'rm -r d', `ln -s '${outside}' d`, 'd/g blocked'],
    ['echo 1 > f', 'rm f; mkdir f', 'echo 3 > f/mine', 'f not_empty'],
  ];
  const untouched = treeOf(outside);
  for (const [setUp = '', command, edit = '', conflict] of cases) {
    const { id, workdir } = await changed(host, setUp, `${command}; echo new > other`);
    byHand(workdir, edit);
    const { other: _, ...kept } = treeOf(workdir);
    const result = await host.changes.undo({ id });
    expect([edit, result.ok, result.restored, codes(result)]).toEqual([edit, false, ['other'], [conflict]]);
    expect([treeOf(workdir), treeOf(outside)]).toEqual([kept, untouched]);
  }
});

test('a file that is already as it was is no conflict, and a redo is as careful as an undo', async () => {
  const host = testHost();
  const { id, workdir } = await changed(host, 'echo 1 > a', 'echo 2 > a; echo 2 > b; mkdir d; echo 2 > d/c');
  byHand(workdir, 'echo 1 > a; rm b; echo mine > d/mine');
  expect(await host.changes.undo({ id })).toMatchObject({ ok: true, restored: ['a', 'b', 'd/c'] });
  expect(Object.keys(treeOf(workdir))).toEqual(['a', 'd', 'd/mine']);
  byHand(workdir, 'echo mine > b');
  expect(codes(await host.changes.redo({ id }))).toEqual(['b changed_since']);
  expect((await host.changes.summary({ id })).states).toEqual({ made: 2, undone: 1, interrupted: 0 });
});

test('it waits for the run to end, keeps what a person edited meanwhile, and takes in children', async () => {
  const host = testHost();
  const body = `await write('both', '1'); await approve('Go on?'); await write('both', '3', { mode: 'append' });
    await write('later', '3');`;
  const run = await runOf(host, typescript('pause', body), { allow: ['write'] });
  const { id, workdir } = run;
  await failsWith(host.changes.undo({ id }), 'run_active');
  expect(await host.changes.summary({ id })).toMatchObject({ counts: { added: 1 }, refusal: expect.any(String) });
  byHand(workdir, 'printf 2 >> both; printf 2 > later; printf 2 > mine');
  await settle(host, host.runs.answer({ id, answer: true }));
  expect(codes(await host.changes.undo({ id }))).toEqual(['both changed_between']);
  expect(treeOf(workdir)).toMatchObject({ both: '644 123', later: '644 2', mine: '644 2' });

  const files = { ...colossus('outer', [call('in', 'inner')]), ...colossus('inner', bashSteps('echo 1 > made')) };
  const parent = await runOf(host, files, { input: {}, allow: ['command'] });
  expect((await host.changes.undo({ id: parent.id })).restored).toEqual(['made']);
});

test('it keeps out of another run’s command, and undoes what may be that run’s only when told to', async () => {
  const host = testHost();
  const other = await host.runs.start(requestFor(colossus('other', [hold('wait')]), { input: {}, allow: ['command'] }));
  await logged(other, 'wait');
  const { workdir } = other;
  const { id } = await runOf(host, colossus('edit', bashSteps('echo 1 > f')), {
    workdir,
    input: {},
    allow: ['command'],
  });
  await failsWith(host.changes.undo({ id }), 'folder_busy');
  release(other);
  await host.runs.settled(other.id);
  expect((await host.changes.undo({ id, paths: ['f'] })).reasons).toEqual([
    { path: 'f', code: 'shared', message: expect.stringContaining(other.id) },
  ]);
  expect((await host.changes.undo({ id, paths: ['f'], shared: true })).restored).toEqual(['f']);
  expect((await host.changes.redo({ id, paths: ['f'] })).restored).toEqual(['f']);
});

test('a folder that has moved is not made again, nor followed through a link', async () => {
  const host = testHost();
  const { id, workdir, before } = await changed(host, 'echo 1 > f', 'rm f');
  const elsewhere = join(tempFolder(), 'moved');
  renameSync(workdir, elsewhere);
  await failsWith(host.changes.undo({ id }), 'missing_workdir');
  symlinkSync(elsewhere, workdir);
  await failsWith(host.changes.undo({ id }), 'missing_workdir');
  expect((await host.changes.diff({ id, path: 'f' })).patch).toContain('-1');
  rmSync(workdir);
  renameSync(elsewhere, workdir);
  await host.changes.undo({ id });
  expect(treeOf(workdir)).toEqual(before);
});

test('a file with no copy stays, unless it was only moved', async () => {
  const host = testHost();
  const large = `truncate -s ${LIMITS.undoFileBytes + 1}`;
  const workdir = folderAfter(`${large} moved; echo 1 > small`);
  const steps = bashSteps(`mv moved there; ${large} made; echo 2 > small`);
  const { id } = await runOf(host, colossus('edit', steps), { workdir, input: {}, allow: ['command'] });
  for (const pack of readdirSync(packsIn(host.home))) writeFileSync(join(packsIn(host.home), pack), 'damaged');
  const result = await host.changes.undo({ id });
  expect([result.restored, codes(result)]).toEqual([['there'], ['made no_copy', 'small no_copy']]);
  expect(readdirSync(workdir)).toEqual(['made', 'moved', 'small']);
});

test('the steps that count as undone are those of the file, and of what it was made from', async () => {
  const host = testHost();
  const { id } = await changed(host, '', 'echo 1 > draft', 'mv draft final', 'echo 2 > other');
  const db = openDataFolder(host.home);
  onTestFinished(() => db.close());
  const keys = (await host.runs.steps({ id })).map(({ key }) => key);
  await host.changes.undo({ id, paths: ['final'] });
  expect(undoneSteps(db, id)).toEqual(new Set(keys.slice(0, 2)));
  await host.changes.redo({ id });
  expect(undoneSteps(db, id)).toEqual(new Set());
});

test('a continued run is undone with the earlier runs whose writes it reused', async () => {
  const host = testHost();
  const program = (rest: string) => typescript('job', `await write('a', '1'); await bash('rm hold'); ${rest}`);
  const first = await runOf(host, program("throw new Error('A bug');"), GRANTS);
  const { workdir } = first;
  const second = await continued(host, first, program("await write('b', '2'); await approve('Done?'); throw 0;"));
  await failsWith(host.changes.undo({ id: first.id }), 'run_active');
  await settle(host, host.runs.answer({ id: second.id, answer: true }));
  const paths = async (id: string) => (await host.changes.list({ id })).map(({ path }) => path);
  expect([await paths(first.id), await paths(second.id)]).toEqual([
    ['a', 'hold'],
    ['a', 'b', 'hold'],
  ]);
  expect((await host.changes.undo({ id: second.id })).restored).toEqual(['a', 'b', 'hold']);
  expect(readdirSync(workdir)).toEqual(['hold']);

  // What was undone is written again, and is the new run's to undo.
  const { id } = await continued(host, second, program("await write('b', '3');"));
  const after = treeOf(workdir);
  expect(after).toEqual({ a: '644 1', b: '644 3' });
  expect((await host.changes.undo({ id })).restored).toEqual(['a', 'b', 'hold']);
  await host.changes.redo({ id });
  expect(treeOf(workdir)).toEqual(after);
  await host.runs.remove({ ids: [first.id] });
  expect(await host.changes.summary({ id })).toMatchObject({
    earlierRuns: [second.id],
    gaps: [expect.stringContaining(first.id)],
  });
});

test('it names the requests and the ignored folders that it cannot take back', async () => {
  const host = testHost();
  await connectGitHub(host);
  const steps = [request('read', ISSUES), comment, ...bashSteps('mkdir node_modules; touch node_modules/x f')];
  const { id } = await runOf(host, colossus('post', steps), { input: {}, ...GRANTS });
  expect(await host.changes.undo({ id })).toMatchObject({
    ok: true,
    restored: ['f'],
    remains: [
      expect.stringMatching(/^The request POST .*issues\/1\/comments was sent/),
      expect.stringContaining('outside the folder'),
      expect.stringContaining('node_modules'),
    ],
  });
});

test('only an image that the run changed is given out raw', async () => {
  const host = testHost();
  const { id } = await changed(host, '', `printf '\\0png' > a.png; echo secret > .env`);
  const [env, image] = (await host.changes.list({ id })).map(({ after }) =>
    after?.kind === 'file' ? after.digest : '',
  );
  const offer = (path: string, digest = '') => host.transfers.offer({ changedBy: id, path, digest });
  expect(await offer('a.png', image)).toMatchObject({ media_type: 'image/png', size: 4 });
  await failsWith(offer('a.png', env), 'unknown_file');
  await failsWith(offer('.env', env), 'unknown_file');
});

test('the command says what it did and left, and fails when it left something', async () => {
  const host = testHost();
  const { id, workdir } = await changed(host, '', 'echo 1 > a; echo 1 > b');
  byHand(workdir, 'echo mine > b');
  const undo = (...args: string[]) => runCli(['runs', 'undo', id, ...args], { home: host.home });
  const { exit, stderr } = await undo();
  expect([exit, stderr.split('\n')]).toEqual([
    1,
    [
      'Undid 1 change:',
      '  a',
      'Left 1 change alone:',
      '  b: It has changed since the run left it.',
      'Not taken back:',
      '  Anything that its commands did outside the folder, or in one that is ignored.',
      `To take this back: repertoire runs undo ${id} --redo`,
      '',
    ],
  ]);
  expect(await undo('a', '--redo', '--json')).toMatchObject({
    exit: 0,
    json: { ok: true, restored: ['a'], conflicts: [] },
  });
});
