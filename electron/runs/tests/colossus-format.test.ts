import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll } from '#test/catalog';
import { runCli } from '#test/cli';
import { tempFolder, writeFiles } from '#test/files';
import { testHost } from '#test/host';
import { hostWithModel } from '#test/mock-provider-fixture';
import { append, call, colossus } from '#test/programs';
import { logOf, requestFor, runOf, settle } from '#test/runs';
import { register, step } from '#test/workflows';

const ALLOW = { allow: ['write', 'command'] };
const profile = (sandbox) => JSON.stringify({ sandbox });

test('a registered workflow really runs git.status, from the bytes that were registered', async () => {
  const cwd = tempFolder(colossus('survey', [step.tool('status', 'git.status', {})]));
  commitAll(cwd);
  const options = { home: tempFolder(), cwd };
  expect((await runCli(['--config', 'any.yaml', 'workflow', 'register', 'survey.yaml'], options)).exit).toBe(0);
  writeFiles(cwd, colossus('survey', [step.emit('tampered')]));
  const { exit, json } = await runCli(['run', 'survey', '1', '--json'], options);
  expect([exit, json.output.status.text]).toEqual([0, expect.stringContaining('M survey.yaml')]);
});

test("--config binds every effect of the run, a child's too, and after a pause", async () => {
  const write = (id, path) => step.tool(id, 'filesystem.write', { path, content: 'a\n', mode: 'create' });
  const cwd = tempFolder({
    ...colossus('parent', [write('inside', 'out/log.txt'), step.approval('go'), call('inner', 'child')]),
    ...colossus('child', [write('outside', 'log.txt')]),
    'out/keep': '',
  });
  writeFiles(cwd, {
    'config.yml': profile({ profile: 'out-only', filesystem: [{ root: join(cwd, 'out'), mode: 'write' }] }),
  });
  const options = { home: tempFolder(), cwd };
  const { json } = await runCli(
    ['--config', 'config.yml', 'run', './parent.yaml', '--allow', 'write', '--json'],
    options,
  );
  expect(json).toMatchObject({ status: 'waiting' });
  const ended = await runCli(['runs', 'answer', json.run_id, 'true', '--json'], options);
  expect(ended.json).toMatchObject({ status: 'failed', error: expect.stringContaining('out-only') });
  expect([logOf({ workdir: join(cwd, 'out') }), logOf({ workdir: cwd })]).toEqual([['a'], []]);
});

test("a program's saved profile holds when another program calls it", async () => {
  const host = testHost();
  await host.tools.setProfile({ program: 'child', yaml: profile({ profile: 'nothing-at-all' }) });
  const child = colossus('child', [append('a')]);
  for (const programs of [child, { ...colossus('parent', [call('inner', 'child')]), ...child }]) {
    const run = await runOf(host, programs, ALLOW);
    expect([run.error?.message, logOf(run)]).toEqual([expect.stringContaining('nothing-at-all'), []]);
  }
});

test('a backend that is not there is refused by name, and no run starts', async () => {
  const { runs } = testHost();
  const request = requestFor(colossus('any', [step.emit('out')]));
  await expect(runs.startWith(request, { profile: profile({ backend: 'oci' }) })).rejects.toThrow('oci');
  expect(await runs.list({})).toEqual([]);
});

test('a workflow inherits no grant from its chat, nor a caller from the program that it calls', async () => {
  const host = testHost();
  await register(host, colossus('first', [append('a')])['first.yaml']);
  await register(host, colossus('second', [call('inner', 'first')])['second.yaml']);
  const { id } = await host.chats.create();
  async function submit(name) {
    const form = await host.chats.openForm({ id, program: { name } });
    const { runId } = await host.chats.submitForm({ id, messageId: form.id, input: {}, workdir: tempFolder() });
    return host.runs.settled(runId);
  }
  const first = await settle(host, host.runs.consent({ id: (await submit('first')).id, decision: 'always' }));
  expect(first.status).toBe('completed');
  expect((await submit('second')).waits).toMatchObject([{ kind: 'consent', program: 'first' }]);
});

test('a standing grant ends when a program that it covers calls changed code', async () => {
  const host = testHost();
  const calling = (line) => ({ ...colossus('parent', [call('inner', 'child')]), ...colossus('child', [append(line)]) });
  await settle(host, host.runs.consent({ id: (await runOf(host, calling('a'))).id, decision: 'always' }));
  expect((await runOf(host, calling('a'))).status).toBe('completed');
  expect((await runOf(host, calling('changed'))).status).toBe('waiting');
});

test('the built-in tools leave nothing out in silence, and a preview fits what the replacement fits', async () => {
  const steps = [
    step.tool('list', 'filesystem.list', {}),
    step.tool('search', 'filesystem.search', { pattern: 'x' }),
    step.tool('map', 'repo.map', { max_files: 1 }),
    step.tool('preview', 'patch.preview', { path: 'saved', old: 'a\nb', new: 'c\nd' }),
  ];
  const workdir = tempFolder({ '.env': 'A=1', many: 'x\n'.repeat(101), saved: 'a\r\nb\r\n' });
  const { output } = await runOf(testHost(), colossus('survey', steps), { workdir });
  expect(output.list.text).toBe('.env\nmany\nsaved');
  expect(output.search.text).toMatch(/many:100:x\n\[More follows. The limit is 100.\]$/);
  expect(output.map.text).toBe('.env\n[More follows. The limit is 1.]');
  expect(output.preview.text).toContain('-a\r\n-b\r\n+c\r\n+d\r\n');
});

test('an agent step is offered its capabilities, which still need consent', async () => {
  const wanted = { name: 'filesystem_write', arguments: { path: 'log.txt', content: 'a\n', mode: 'create' } };
  const { host, mock } = await hostWithModel([{ toolCalls: [wanted] }, 'Done.']);
  const program = colossus('agent', [{ id: 'work', type: 'agent', prompt: 'Write.' }], {
    capabilities: ['filesystem.write'],
  });
  const { id, waits } = await runOf(host, program);
  expect(waits).toMatchObject([{ kind: 'consent', ability: 'write' }]);
  const run = await settle(host, host.runs.consent({ id, decision: 'once' }));
  expect([run.status, logOf(run), mock.requests.length]).toEqual(['completed', ['a'], 2]);
  expect(mock.requests[0].body.tools.map((tool) => tool.function.name)).toEqual(['filesystem_write']);
});

test('a known failure is retried only with an idempotency strategy, and compensation asks for its own consent', async () => {
  const host = testHost();
  const failing = (more) => step.tool('try', 'bash', { command: 'echo try >> log.txt; false' }, more);
  expect(logOf(await runOf(host, colossus('plain', [failing()]), ALLOW))).toEqual(['try']);

  const compensation = [append('undo', { idempotency: 'undo' })];
  const program = colossus('keyed', [failing({ idempotency: 'key' })], { compensation });
  const { id, waits } = await runOf(host, program, { allow: ['command'] });
  expect(waits).toMatchObject([{ kind: 'consent', key: 'undo' }]);
  const run = await settle(host, host.runs.consent({ id, decision: 'once' }));
  expect([run.error.code, logOf(run)]).toEqual(['command_failed', ['try', 'try', 'undo']]);
});

test('refused consent is not asked for again as a retry', async () => {
  const host = testHost();
  const { id } = await runOf(host, colossus('keyed', [append('a', { idempotency: 'key' })]));
  expect((await settle(host, host.runs.consent({ id, decision: 'deny' }))).error).toMatchObject({ code: 'denied' });
});

test('output that would double with every step leaves its repeats out', async () => {
  const doubling = Array.from({ length: 40 }, (_, index) => step.condition(`c${index}`, 'exists(/inputs)'));
  const { output } = await runOf(
    testHost(),
    colossus('growing', [step.emit('seed', 'x'.repeat(100_000)), ...doubling]),
  );
  expect(output).toEqual({ seed: 'x'.repeat(100_000), ...Object.fromEntries(doubling.map(({ id }) => [id, {}])) });
});
