import { rmSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { testHost } from '#test/host';
import { hostWithModel } from '#test/mock-provider-fixture';
import { append, call, colossus, oaf, processOf, python, task } from '#test/programs';
import { failsWith, logOf, runOf, settle, timeline } from '#test/runs';
import { stage, step } from '#test/workflows';

const ALLOW = { allow: ['write'] };
const FAMILY = {
  ...colossus('parent', [append('a'), step.emit('note'), call('inner', 'child'), append('c')]),
  ...colossus('child', [append('b')]),
};
const SHA256 = expect.stringMatching(/[0-9a-f]{64}/);

test('a re-run from a step warns of the effects that will repeat, and repeats only those', async () => {
  const host = testHost();
  const run = await runOf(host, FAMILY, ALLOW);
  const labels = async (number) => (await host.runs.repeats({ id: run.id, number })).map(({ label }) => label);
  expect([await labels(1), await labels(2), await labels(4)]).toEqual([['a', 'b', 'c'], ['b', 'c'], ['c']]);
  await failsWith(host.runs.rerun({ id: run.id, fromStep: 9 }), 'unknown_step');

  const again = await settle(host, host.runs.rerun({ id: run.id, fromStep: 4, ...ALLOW }));
  expect(again).toMatchObject({ status: 'completed', output: run.output, stepCount: 4 });
  expect((await host.runs.step({ id: again.id, number: 1 })).binding.carriedFrom).toBe(run.id);
  expect(logOf(run)).toEqual(['a', 'b', 'c', 'c']);
  expect(await host.runs.show(run)).toEqual(run);
});

test('running again starts from the top, and asks for consent anew', async () => {
  const host = testHost();
  const run = await runOf(host, FAMILY, ALLOW);
  const again = await settle(host, host.runs.rerun({ id: run.id }));
  expect(again).toMatchObject({ digest: run.digest, input: run.input, waits: [{ kind: 'consent', key: 'a' }] });
});

test('running again is held to a profile that was saved since', async () => {
  const host = testHost();
  const run = await runOf(host, FAMILY, ALLOW);
  await host.tools.setProfile({ program: 'child', yaml: 'profile: nothing' });
  const again = await settle(host, host.runs.rerun({ id: run.id, ...ALLOW }));
  expect([again.status, logOf(run)]).toEqual(['failed', ['a', 'b', 'c', 'a']]);
});

test('a command that failed is among the effects that will repeat, and a write that was refused is not', async () => {
  const host = testHost();
  const tools = {
    bash: { command: 'echo a >> log.txt; false' },
    write: { file_path: 'hold', content: '', mode: 'create' },
  };
  const repeats = [];
  for (const [tool, args] of Object.entries(tools)) {
    const run = await runOf(host, processOf('failing', [task(tool, `tool:${tool}`, args)]), {
      allow: ['write', 'command'],
    });
    expect(await timeline(host, run)).toContainEqual(expect.stringContaining('failed'));
    repeats.push(...(await host.runs.repeats({ id: run.id, number: 1 })));
  }
  expect(repeats).toMatchObject([{ tool: 'bash' }]);
});

test('a re-run can start at any step of branches that ran side by side', async () => {
  const host = testHost();
  const fan = step.parallel('fan', 2, [append('a1'), append('a2')], [step.tool('b1'), append('b2')]);
  const run = await runOf(host, colossus('wide', [fan, append('z')]), ALLOW);
  for (let number = 1; number <= run.stepCount; number++) {
    const before = logOf(run).length;
    const warned = (await host.runs.repeats({ id: run.id, number })).map(({ node }) => node);
    const again = await settle(host, host.runs.rerun({ id: run.id, fromStep: number, ...ALLOW }));
    expect([again.output, logOf(run).slice(before).sort()]).toEqual([run.output, warned.sort()]);
  }
});

test('a failed Python run can be re-run from the step that failed', async () => {
  const host = testHost();
  const run = await runOf(
    host,
    python('reader', 'write("log.txt", "a\\n", "append")', 'return read_text("log2.txt")'),
    ALLOW,
  );
  expect(run.status).toBe('failed');
  await runOf(host, python('writer', 'write("log2.txt", "here")'), { ...ALLOW, workdir: run.workdir });
  expect((await settle(host, host.runs.rerun({ id: run.id, fromStep: 2 }))).output).toBe('here');
  expect(logOf(run)).toEqual(['a']);
});

test('a list tells runs apart by the start of their input', async () => {
  const host = testHost();
  for (const input of [
    {},
    { task: ' Two\nlines ', deep: { a: 'b' }, limit: 0, blank: '' },
    { task: 'x'.repeat(500) },
  ]) {
    await runOf(host, colossus('any', [step.emit('a')]), { input });
  }
  const subjects = (await host.runs.list({})).map(({ subject }) => subject);
  expect(subjects).toEqual([`${'x'.repeat(120)}…`, 'Two lines · 0', '']);
});

test('an export holds every attempt of the run and of its children', async () => {
  const host = testHost();
  const run = await runOf(host, FAMILY, ALLOW);
  await host.outcomes.record({ runId: run.id, verdict: 'positive', source: 'test' });
  expect(await host.runs.export(run)).toMatchObject({
    run_id: run.id,
    outcomes: [{ run_id: run.id, verdict: 'positive' }],
    output: run.output,
    steps: [{ input: { content: 'a\n' } }, { output: 'note' }, { kind: 'child' }, { label: 'c' }],
    children: [{ program: 'child', parent_id: run.id, steps: [{ input: { content: 'b\n' } }], children: [] }],
  });
});

test('deleting takes the children too, spares a re-run, and refuses a run that has not ended', async () => {
  const host = testHost();
  const run = await runOf(host, FAMILY, ALLOW);
  const again = await settle(host, host.runs.rerun({ id: run.id, fromStep: 4 }));
  await failsWith(host.runs.remove({ ids: [run.id, again.id] }), 'unfinished_run');
  const children = (await host.runs.list({})).filter(({ parentId }) => parentId).map(({ id }) => id);
  await failsWith(host.runs.remove({ ids: children }), 'child_run');
  expect(await host.runs.list({})).toHaveLength(3);

  await host.runs.remove({ ids: [run.id] });
  expect(await host.runs.list({})).toMatchObject([{ id: again.id }]);
  expect((await settle(host, host.runs.consent({ id: again.id, decision: 'once' }))).status).toBe('completed');
  expect((await settle(host, host.runs.rerun({ id: again.id, ...ALLOW }))).status).toBe('completed');
});

test('an attempt keeps its handler, prompt, model, tools, policy, input digest, key, usage and result', async () => {
  const { host } = await hostWithModel([{ status: 400, message: 'Not now.' }, 'Hello.']);
  const programs = {
    ...processOf('retrying', [task('greet', 'program:greet', undefined, { retryPolicy: { maximumAttempts: 2 } })]),
    ...oaf('greet', ['read']),
  };
  const { steps, children } = await host.runs.export(await runOf(host, programs));
  expect(steps).toMatchObject([
    {
      status: 'failed',
      error: { message: expect.stringContaining('Not now.') },
      binding: { digest: children[0].digest },
    },
    { status: 'completed', input_digest: steps[0].input_digest },
  ]);
  const request = (run) => run.steps.find(({ tool }) => tool === 'model_request');
  expect(request(children[1])).toMatchObject({
    binding: {
      ...{ handler: 'model_request', provider: 'local', model: 'mock', policy: 'model: granted' },
      ...{ prompt_digest: SHA256, toolset_digest: SHA256 },
    },
    input: { system: expect.stringContaining('Reply.'), tools: [{ name: 'read' }] },
    input_digest: SHA256,
    idempotency_key: expect.stringContaining(children[1].run_id),
    usage: { input_tokens: 10, output_tokens: 5 },
    output: { text: 'Hello.' },
  });
  expect(request(children[0])).toMatchObject({ status: 'failed', binding: { model: 'mock', prompt_digest: SHA256 } });
});

test('a file that a run or its child produced can be opened, and no other', async () => {
  const opened = [];
  const host = testHost({ platform: { secrets: { get() {} }, openFile: async (path) => void opened.push(path) } });
  const run = await runOf(
    host,
    { ...colossus('parent', [call('inner', 'child')]), ...colossus('child', [append('b')]) },
    ALLOW,
  );
  const [artifact] = run.artifacts;
  await host.runs.openArtifact({ id: run.id, ...artifact });
  expect(opened).toEqual([join(run.workdir, 'log.txt')]);
  await failsWith(host.runs.openArtifact({ id: run.id, path: join(run.workdir, 'hold') }), 'unknown_artifact');
  rmSync(opened[0]);
  await failsWith(host.runs.openArtifact({ id: run.id, ...artifact }), 'missing_artifact');
});

test('a file that the system might run is shown in its folder, and never opened', async () => {
  const [opened, shown] = [[], []];
  const record = (list) => async (path) => void list.push(basename(path));
  const host = testHost({ platform: { secrets: { get() {} }, openFile: record(opened), showFile: record(shown) } });
  const names = ['notes.MD', 'report.pdf.bat', 'go.command', 'page.html', 'plain', 'link.txt'];
  const writes = names.map((file_path, index) => task(`w${index}`, 'tool:write', { file_path, content: 'x' }));
  const { id, workdir } = await runOf(host, processOf('writer', writes), ALLOW);
  rmSync(join(workdir, 'link.txt'));
  symlinkSync('go.command', join(workdir, 'link.txt'));
  for (const name of names) await host.runs.openArtifact({ id, path: join(workdir, name) });
  expect([opened, shown]).toEqual([names.slice(0, 1), names.slice(1)]);
});

test('steps come a page at a time, latest first, without the calls that only watch over the run', async () => {
  const host = testHost();
  const stages = ['a', 'b', 'c'].map((id) => task(id, 'tool:echo', { text: id }));
  const run = await runOf(host, processOf('three', [...stages, stage.gate('d')]));
  const numbers = async (page) => (await host.runs.steps({ id: run.id, ...page })).map(({ number }) => number);
  expect([await numbers({ limit: 2 }), await numbers({ limit: 3, before: 3 })]).toEqual([
    [3, 4],
    [1, 2],
  ]);
  expect(await timeline(host, run)).toHaveLength(4);
});
