import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '#shared/limits';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { append, call, colossus, hold, typescript } from '#test/programs';
import { packageFolder } from '#test/python';
import { comment, connectGitHub, ISSUES, request } from '#test/requests';
import { failsWith, logged, logOf, release, requestFor, runOf, settle } from '#test/runs';
import { query } from '#test/storage';
import { step } from '#test/workflows';

const begin = (host, files, more = {}, options = {}) =>
  host.runs.startWith(requestFor(files, more), { trial: true, ...options });
const trial = (host, files, more = {}, options = {}) => settle(host, begin(host, files, more, options));
const bash = (command, more = {}) => step.tool('bash', 'bash', { command, ...more });

test('a trial writes and runs commands unasked, on a copy that goes when it ends', async () => {
  const workdir = join(tempFolder({ 'мой проект/a.txt': 'first\n', 'мой проект/.git/HEAD': 'ref' }), 'мой проект');
  symlinkSync('a.txt', join(workdir, 'near'));
  symlinkSync(join(workdir, 'a.txt'), join(workdir, 'far'));
  execFileSync('mkfifo', [join(workdir, 'pipe')]);
  const host = testHost({ home: join(workdir, 'data') });
  const command = 'echo far >> far; echo near >> near; cat a.txt .git/HEAD; echo; ls; rm a.txt';
  const run = await trial(host, colossus('messy', [append('line'), bash(command)]), { workdir });

  expect(run).toMatchObject({ status: 'completed', trial: true });
  expect(JSON.stringify(run.output)).toContain(String.raw`first\nnear\nref\na.txt\nfar\nlog.txt\nnear`);
  expect([readFileSync(join(workdir, 'a.txt'), 'utf8'), logOf({ workdir })]).toEqual(['first\n', []]);
  expect(basename(run.workdir)).toBe('мой проект');
  await expect.poll(() => existsSync(join(run.workdir, '..'))).toBe(false);
});

test('a trial is in no list, is told to no subscription, and cannot be run again as a real one', async () => {
  const host = testHost();
  const { id } = await trial(host, {
    ...colossus('parent', [call('c', 'child')]),
    ...colossus('child', [step.emit('x')]),
  });
  const traces = [
    await host.runs.list({}),
    host.runs.finishedAfter(0),
    await host.runs.lastInput({ program: 'parent' }),
  ];
  expect(traces).toEqual([[], [], null]);
  await failsWith(host.runs.rerun({ id }), 'trial_run');
});

test('it reads outside when allowed to, but no grant gives it a change or a command the network', async () => {
  const host = testHost();
  const github = await connectGitHub(host);
  const curl = bash(`curl -sS ${github.url}; true`, { network: true });
  const files = colossus('poster', [request('list', ISSUES), curl, comment]);
  const run = await trial(host, files, { allow: ['network'] });
  expect(run.error).toMatchObject({
    code: 'trial_stopped',
    message: expect.stringContaining('change something outside'),
  });
  expect(github.statuses()).toEqual([200]);
  expect((await trial(host, files)).error.message).toContain('the network ability, which this trial was not allowed');
});

test.each([
  ['an approval', step.approval('Send'), 'it asks "Send?", and no answer was recorded'],
  ['an MCP call', step.tool('m', 'mcp_call', { server: 'mail', tool: 'send' }), 'a trial calls no MCP server'],
])('%s in a child stops the whole trial, though its caller would carry on', async (_, stopper, message) => {
  const host = testHost();
  const parent = typescript('parent', "await runProgram('child', {}).catch(() => {}); return 'Carried on';");
  const run = await trial(host, { ...parent, ...colossus('child', [stopper]) }, { allow: ['network'] }, { past: [] });
  expect(run).toMatchObject({
    status: 'failed',
    error: { code: 'trial_stopped', message: expect.stringContaining(message) },
  });
  expect(await host.runs.inbox()).toEqual([]);
});

test('a profile holds in the copy as it would in the folder', async () => {
  const workdir = tempFolder({ 'out/keep': '' });
  const profile = JSON.stringify({
    sandbox: { profile: 'p', filesystem: [{ root: join(workdir, 'out'), mode: 'write' }] },
  });
  const write = (id, file_path) => step.tool(id, 'write', { file_path, content: id });
  const host = testHost();
  const run = await trial(host, colossus('w', [write('in', 'out/a'), write('beside', 'b')]), { workdir }, { profile });
  expect([run.error.code, run.stepCount, readdirSync(join(workdir, 'out'))]).toEqual(['profile_denied', 2, ['keep']]);
});

test('a trial that was cut off goes on in its copy, with nobody to ask about the command', async () => {
  const first = testHost();
  const started = await begin(first, colossus('slow', [append('before'), hold('held')]));
  await logged(started, 'before', 'held');
  await first.close();

  const host = testHost({ home: first.home });
  expect([await host.runs.inbox(), await host.runs.interrupted()]).toEqual([[], []]);
  await host.runs.resume({ id: started.id });
  await logged(started, 'before', 'held', 'held');
  release(started);
  expect((await host.runs.settled(started.id)).status).toBe('completed');
});

test('a folder past the limit is refused, unless the program cannot change it', async () => {
  const host = testHost();
  const workdir = tempFolder({ huge: '' });
  truncateSync(join(workdir, 'huge'), LIMITS.trialBytes + 1);
  await expect(begin(host, colossus('w', [append('a')]), { workdir })).rejects.toThrow('holds more than 2.0 GiB');
  expect(query(host.home, 'SELECT * FROM run_trial_folders')).toEqual([]);
  expect(await trial(host, colossus('e', [step.emit('a')]), { workdir })).toMatchObject({
    status: 'completed',
    workdir,
  });
});

test('a whole path into the folder names the same place in the copy, and a command is told why it finds none', async () => {
  const workdir = tempFolder({ 'a.txt': 'old' });
  symlinkSync(join(workdir, 'a.txt'), join(workdir, 'link'));
  const body = `await write(task + '/a.txt', 'new');
    await move(task + '/a.txt', task + '/b.txt');
    await write('link', 'linked');
    const told = await bash('cat "' + task + '/b.txt"').catch((error) => error.message);
    return [await readText('b.txt'), await readText(task + '/a.txt'), told];`;
  const { output } = await trial(testHost(), typescript('whole', body), { workdir, input: { task: workdir } });
  expect(output).toEqual(['new', 'linked', expect.stringContaining(`commands see only a copy of ${workdir}.`)]);
  expect([readdirSync(workdir), readFileSync(join(workdir, 'a.txt'), 'utf8')]).toEqual([['a.txt', 'link'], 'old']);
});

test('the credentials that are hidden from commands are hidden in the copy too', async () => {
  const workdir = tempFolder({ '.ssh/id': 'private', '.netrc': 'private', 'a.txt': 'plain' });
  const files = colossus('nosy', [bash('cat .ssh/id .netrc a.txt 2>/dev/null; true')]);
  const run = await trial(testHost({ env: { HOME: workdir } }), files, { workdir });
  expect(JSON.stringify(run.output)).toContain('"plain"');
});

test('the Git tools see what a real run would, in a repository, a subfolder, a worktree and a submodule', async () => {
  const top = tempFolder({
    'main/.gitignore': '*.log',
    'main/a': 'a\n',
    'main/b': '',
    'main/sub/a': 'a\n',
    'main/sub/b': '',
  });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: join(top, 'main'),
      stdio: 'pipe',
    });
  git('init');
  git('add', '.');
  git('commit', '-m', 'First');
  git('worktree', 'add', '../linked');
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', join(top, 'main'), 'module');
  const host = testHost();
  const body = "await write('a', 'b'); await write('x.log', ''); return [await gitStatus(), await gitDiff()];";
  for (const folder of ['main/sub', 'main/module', 'linked', 'main']) {
    const more = { workdir: join(top, folder), allow: ['write'] };
    const tried = await trial(host, typescript('seer', body), more);
    expect(readFileSync(join(top, folder, 'a'), 'utf8')).toBe('a\n');
    const { output } = await runOf(host, typescript('seer', body), more);
    expect([folder, tried.error, tried.output]).toEqual([folder, undefined, output]);
  }
});

test('a standing grant does not let it change the catalog or another run', async () => {
  const host = testHost();
  const { id } = await runOf(host, colossus('other', [step.emit('x')]));
  const source =
    'from openprogram.programs.workflow.resume_workflow import resume_workflow\n\ndef work(task):\n    return resume_workflow(task)\n';
  const request = {
    program: { path: packageFolder('resumer', source) },
    input: { task: id },
    workdir: tempFolder(),
  };
  const real = await settle(host, host.runs.start(request));
  await settle(host, host.runs.consent({ id: real.id, decision: 'always' }));
  expect((await settle(host, host.runs.start(request))).status).toBe('completed');
  const { error } = await settle(host, host.runs.startWith(request, { trial: true }));
  expect(error).toMatchObject({ code: 'trial_stopped', message: expect.stringContaining('change something outside') });
});

test.each([
  ['its process has died', `owner_pid = ${spawnSync('true').pid}`],
  ['it has lain still for a week', 'created_at = 0'],
])('the copy of a trial that was cut off goes when %s', async (_, change) => {
  const first = testHost();
  const started = await begin(first, colossus('slow', [hold('held')]));
  await logged(started, 'held');
  await first.close();
  expect(existsSync(started.workdir)).toBe(true);
  query(first.home, `UPDATE run_trial_folders SET ${change} RETURNING path`);
  await testHost({ home: first.home }).close();
  expect(existsSync(join(started.workdir, '..'))).toBe(false);
});
