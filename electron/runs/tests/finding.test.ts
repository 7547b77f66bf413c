import { expect, test } from 'vitest';
import { runCli } from '#test/cli';
import { testHost } from '#test/host';
import { FOREVER } from '#test/mock-provider';
import { hostWithModel } from '#test/mock-provider-fixture';
import { colossus, processOf, python } from '#test/programs';
import { requestFor, runOf } from '#test/runs';
import { stage, step } from '#test/workflows';

test('runs are found by program, input, id and day', async () => {
  const host = testHost();
  const input = { task: 'x'.repeat(50_000), files: [{ path: 'Größe Q3.csv', rows: 4711 }] };
  const first = await runOf(host, colossus('csv-check', [step.emit('a')]), { input });
  const second = await runOf(host, colossus('greet', [step.emit('a')]), { input: { task: '100% 週報' } });
  const found = async (filter) => (await host.runs.list(filter)).map(({ id }) => id);
  for (const search of ['CSV_check', 'größe 4711', first.id, first.id.slice(3, 11)]) {
    expect(await found({ search })).toEqual([first.id]);
  }
  for (const search of ['週報', '%']) expect(await found({ search })).toEqual([second.id]);
  for (const search of ['größe 週報', 'path']) expect(await found({ search })).toEqual([]);
  expect(await found({ since: second.createdAt })).toEqual([second.id]);
  expect(await found({ until: second.createdAt })).toEqual([first.id]);

  const day = new Date(first.createdAt).toLocaleDateString('sv', { timeZone: 'Asia/Tokyo' });
  const list = (...args) => runCli(['runs', 'list', '--json', ...args], { ...host, env: { TZ: 'Asia/Tokyo' } });
  expect((await list('--search', 'q3', '--from', day, '--to', day)).json.runs).toMatchObject([{ run_id: first.id }]);
  expect((await list('--to', '2020-02-29')).json.runs).toEqual([]);
  expect(await list('--from', '2027-02-30')).toMatchObject({ exit: 2 });
});

test('a step shows its command or path, whether an agent made the call or the program named it', async () => {
  const toolCalls = [
    { name: 'bash', arguments: { command: 'echo one\necho two' } },
    { name: 'write', arguments: { file_path: 'a b.txt', content: 'a' } },
  ];
  const { host } = await hostWithModel([{ toolCalls }, 'Done']);
  const allow = ['write', 'command'];
  const worker = await runOf(host, python('worker', 'return agent(task, tools=["bash", "write"])'), { allow });
  const labels = (await host.runs.steps(worker)).map(({ label }) => label);
  expect(labels).toEqual(expect.arrayContaining(['bash echo one…', 'write a b.txt']));

  const steps = [
    step.tool('greet', 'exec', { argv: ['echo', 'a b'] }),
    step.tool('add', 'apply_patch', { patch: '--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1 @@\n+a\n' }),
    step.tool('file', 'move', { source: 'new.txt', destination: 'old.txt' }),
  ];
  expect(await host.runs.steps(await runOf(host, colossus('named', steps), { allow }))).toMatchObject([
    { label: 'greet', subject: "echo 'a b'" },
    { label: 'add', subject: 'new.txt' },
    { label: 'file', subject: 'new.txt → old.txt' },
  ]);
});

test('a mistyped signal is warned of, and stays in sight', async () => {
  const host = testHost();
  const cancellationTriggers = [{ kind: 'signal', signalType: 'withdrawn', reasonCode: 'withdrawn' }];
  const { id } = await runOf(host, processOf('order', [stage.signal('paid')], { cancellationTriggers }));
  const sent = await runCli(['runs', 'signal', id, 'payed', '--json'], host);
  expect(sent.stderr).toContain(
    'never asks for the signal "payed". It takes only the signal "paid", the signal "withdrawn"',
  );
  expect(sent.json).toMatchObject({ status: 'waiting', untaken_signals: [{ type: 'payed' }] });
});

test('a model request that was cut off leaves the cost unknown, and an interrupted run needs a person', async () => {
  const { host, mock } = await hostWithModel(() => ({ text: 'Once', hold: FOREVER }), { provider: 'openai' });
  const request = requestFor(colossus('asker', [{ id: 'ask', type: 'agent', prompt: 'Well?' }]));
  const left = await host.runs.start(request);
  await expect.poll(() => mock.requests).toHaveLength(1);
  await host.close();

  expect((await runCli(['runs', 'show', left.id], host)).stderr).toContain('interrupted, cost unknown');
  expect((await runCli(['inbox', '--json'], host)).json).toMatchObject({
    interrupted: [{ run_id: left.id, program: 'asker', workdir: left.workdir }],
  });
});
