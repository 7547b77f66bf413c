import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { testedWorkflow } from '#test/catalog';
import { runCli } from '#test/cli';
import { CLEAN_ENV, ROOT } from '#test/environment';
import { passer } from '#test/file-programs';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { append, colossus } from '#test/programs';
import { comment, connectGitHub } from '#test/requests';
import { logOf, programPath, requestFor } from '#test/runs';
import { colossusFile, step } from '#test/workflows';

// The built file, since the library finds its resources from where it lies.
const LIBRARY = pathToFileURL(join(ROOT, 'out/library.cjs')).href;
const { validate, compileOaf, createHost, Failure } = await import(LIBRARY);
const starter = (path) => join(ROOT, 'resources/starters', path);

test.each([
  ['python', 'csv_check', 'broken', 'pyproject.toml'],
  ['oaf', 'support_triage.oaf', 'a.oaf', 'a.oaf'],
  ['colossus', 'repo_preflight.yaml', 'a.yaml', 'a.yaml'],
  ['process', 'document_review/document_review.process.json', 'a.process.json', 'a.process.json'],
])('%s is validated at a path and as files', async (format, path, entry, file) => {
  expect(await validate(starter(path))).toMatchObject({ ok: true, format });
  const { ok, diagnostics } = await validate({ format, entry, files: { [file]: '{ [' } });
  expect(ok).toBe(false);
  expect(diagnostics).toContainEqual(expect.objectContaining({ severity: 'error', file }));
});

test('the compiler gives what the command line does', async () => {
  const file = starter('support_triage.oaf');
  const source = readFileSync(file, 'utf8');
  const printed = async (...args) => (await runCli(['oaf', ...args, file], { home: tempFolder() })).stdout;
  expect(compileOaf(source)).toEqual(JSON.parse(await printed('compile')));
  expect(`${compileOaf(`\uFEFF${source.replaceAll('\n', '\r\n')}`, 'dot')}\n`).toBe(await printed('graph'));
  expect(() => compileOaf(source, 'cobol')).toThrow(Failure);
});

test('a wait for a sign-in is a kind of wait that older code knows, and its signal tries again', async () => {
  const { home, connections } = testHost();
  const github = await connectGitHub({ connections });
  const host = createHost({ dataFolder: home, env: CLEAN_ENV });
  onTestFinished(host.close);
  const { id } = await host.run(requestFor(colossus('greeter', [comment])));
  await connections.add({ name: 'github', url: github.url, auth: 'oauth', replace: true });
  await host.runs.consent({ id, decision: 'once' });
  const { waits } = await host.runs.settled(id);
  const wait = { kind: 'signal', type: 'sign_in', signIn: { connection: 'github', lacks: 'sign_in' } };
  expect([waits, await host.runs.inbox()]).toMatchObject([[wait], [wait]]);
  await host.runs.signal({ id, type: 'sign_in' });
  expect(await host.runs.settled(id)).toMatchObject({ waits: [wait], stepCount: 3 });
});

test('a host on a data folder shares its runs with the command line, and waits to be answered', async () => {
  const [home, workdir] = [tempFolder(), tempFolder({ 'a.yaml': colossusFile([step.approval('ship')]) })];
  const host = createHost({ dataFolder: home, env: CLEAN_ENV });
  onTestFinished(host.close);
  const { id, waits } = await host.run({ program: { path: join(workdir, 'a.yaml') }, input: {}, workdir });
  expect(waits).toMatchObject([{ kind: 'question', question: { prompt: 'ship?' } }]);
  await host.runs.answer({ id, answer: { approved: true } });
  await host.runs.settled(id);
  await host.close();
  expect((await runCli(['runs', 'list', '--json'], { home })).json.runs).toMatchObject([
    { run_id: id, status: 'completed' },
  ]);
});

test.each([
  ['closed', 'await host.close(); await other.close();'],
  ['forgotten', ''],
])('hosts in memory share nothing, and leave nothing behind when they are %s', async (_name, ending) => {
  const watched = tempFolder();
  const cwd = tempFolder({ ...testedWorkflow('greet'), 'a.csv': 'id\n1\n' });
  const script = `
    const { createHost, validate } = await import(${JSON.stringify(LIBRARY)});
    const [host, other] = [createHost({ inMemory: true }), createHost({ inMemory: true })];
    for await (const event of host.authoring.publish({ path: 'greet.yaml' }));
    const run = await host.run({ program: { name: 'csv_check' }, input: { task: 'a.csv' }, workdir: '.' });
    const has = async ({ catalog }) => (await catalog.list()).programs.some(({ name }) => name === 'greet');
    const { ok } = await validate(${JSON.stringify(starter('csv_check'))});
    console.log(JSON.stringify([run.status, await has(host), await has(other), ok]));
    ${ending}`;
  const env = { ...CLEAN_ENV, TMPDIR: watched, REPERTOIRE_HOME: watched };
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { cwd, env });
  expect(JSON.parse(stdout)).toEqual(['completed', true, false, true]);
  expect(readdirSync(watched)).toEqual([]);
  expect(readdirSync(cwd).sort()).toEqual(['a.csv', 'greet.test.yaml', 'greet.yaml']);
});

test('a run takes a file by its path, and gives its files with paths', async () => {
  const host = createHost({ inMemory: true, env: CLEAN_ENV });
  onTestFinished(host.close);
  const sheet = join(tempFolder({ 'a.csv': 'a,b' }), 'a.csv');
  const { files } = await host.run(requestFor(passer(), { input: { sheet } }));
  expect(files.map(({ name, path }) => [name, readFileSync(path, 'utf8')])).toEqual([['a.csv', 'a,b']]);
});

test('a failed run is continued with fixed code, and a held effect shows the earlier one', async () => {
  const host = createHost({ dataFolder: tempFolder(), env: CLEAN_ENV });
  onTestFinished(host.close);
  const broken = step.tool('broken', 'read_text', { file_path: 'missing.txt' });
  const first = await host.run(requestFor(colossus('sample', [append('a'), broken]), { allow: ['write'] }));
  async function continueWith(...steps) {
    const program = { path: programPath(colossus('sample', steps)) };
    return host.runs.settled((await host.runs.continue({ id: first.id, program, allow: ['write'] })).id);
  }
  const fixed = await continueWith(append('a'), append('b'));
  expect(fixed).toMatchObject({ status: 'completed', continues: first.id, reused: { count: 1 } });
  const reworded = await continueWith(append('a'), append('B'));
  expect(reworded.waits).toMatchObject([{ kind: 'consent', held: { reason: 'unmatched', earlier: {} } }]);
  await expect(host.runs.continue({ id: first.id })).rejects.toMatchObject({ code: 'not_continuable' });
  expect(logOf(first)).toEqual(['a', 'b']);
});
