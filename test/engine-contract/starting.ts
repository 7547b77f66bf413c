import { expect, onTestFinished, test } from 'vitest';
import { startMockProvider } from '../mock-provider';
import { append, appendTask, colossus, oaf, processOf, python, task } from '../programs';
import { failsWith, logOf, requestFor, runOf, settle, timeline } from '../runs';
import { from, step } from '../workflows';
import type { Open } from './engine';

export function starting(open: Open) {
  test('a Python program performs its effects and returns its output', async () => {
    const program = python('note', 'write("log.txt", task + "\\n")', 'return read_text("log.txt").upper()');
    const run = await runOf(await open(), program, { input: { task: 'tea 茶' }, allow: ['write'] });
    expect(run).toMatchObject({ program: 'note', format: 'python', status: 'completed', output: 'TEA 茶\n' });
    expect(logOf(run)).toEqual(['tea 茶']);
  });

  test('an OAF program asks the model, and the run adds up the usage', async () => {
    const mock = await startMockProvider(['Hello.']);
    onTestFinished(mock.close);
    const run = await runOf(await open({ env: mock.env() }), oaf('greet'), { input: { task: 'Greet me' } });
    expect(run).toMatchObject({ format: 'oaf', status: 'completed', output: { reply: 'Hello.' } });
    expect(run.usage).toMatchObject({ inputTokens: 10, outputTokens: 5 });
    expect(mock.requests).toHaveLength(1);
  });

  test('a Colossus workflow shows its steps, nodes and files', async () => {
    const host = await open();
    const program = colossus('notes', [append('first'), step.emit('out', from('/inputs/n'))]);
    const run = await runOf(host, program, { input: { n: 0 }, allow: ['write'] });
    expect(run).toMatchObject({ status: 'completed', output: { out: 0 }, stepCount: 2, waits: [] });
    expect((await host.runs.graph(run)).nodes).toEqual({ first: 'completed', out: 'completed' });
    expect(run.artifacts).toEqual([{ path: expect.stringMatching(/log\.txt$/) }]);
    expect(await timeline(host, run)).toEqual(['first completed', 'out completed']);
    expect(await host.runs.step({ id: run.id, number: 1 })).toMatchObject({
      tool: 'write',
      input: { content: 'first\n' },
      output: expect.any(String),
    });
  });

  test('a process runs its stages in the order of their dependencies', async () => {
    const stages = [appendTask('b', { after: { a: 'succeeded' } }), appendTask('a')];
    const run = await runOf(await open(), processOf('pair', stages), { allow: ['write'] });
    expect(run).toMatchObject({ status: 'completed', output: { outcomes: { a: 'succeeded', b: 'succeeded' } } });
    expect(logOf(run)).toEqual(['a', 'b']);
  });

  test('a known failure of an effect reaches the program, and an unhandled one fails the run', async () => {
    const host = await open();
    const run = await runOf(host, processOf('lost', [task('read', 'tool:read_text', { file_path: 'gone' })]));
    expect(run).toMatchObject({ status: 'failed', error: { code: 'stage_failed' } });
    expect((await host.runs.graph(run)).nodes).toMatchObject({ read: 'failed' });
    expect(run.error?.message).toContain('gone');
  });

  test('refused input makes no run', async () => {
    const { runs } = await open();
    const program = colossus('strict', [step.emit('out')], { inputs: { type: 'object', required: ['name'] } });
    await failsWith(runs.start(requestFor(program)), 'invalid_input');
    expect(await runs.list({})).toEqual([]);
  });

  test('one key gives one run, even at the same moment, and refuses another request', async () => {
    const host = await open();
    const request = requestFor(colossus('once', [append('a')]), { allow: ['write'], idempotencyKey: 'form-1' });
    const [run, twin] = await Promise.all([1, 2].map(() => settle(host, host.runs.start(request))));
    expect([twin?.id, (await host.runs.start(request)).id]).toEqual([run?.id, run?.id]);
    await failsWith(host.runs.start({ ...request, input: { other: true } }), 'idempotency_conflict');
    expect(await host.runs.list({})).toHaveLength(1);
    expect(logOf(request)).toEqual(['a']);
  });

  test('runs are listed newest first, by program and by status', async () => {
    const host = await open();
    const done = await runOf(host, colossus('done', [step.emit('out')]));
    const asks = await runOf(host, colossus('asks', [step.approval('go')]));
    const ids = async (filter = {}) => (await host.runs.list(filter)).map(({ id }) => id);
    expect(await ids()).toEqual([asks.id, done.id]);
    expect(await ids({ program: 'done' })).toEqual([done.id]);
    expect(await ids({ statuses: ['waiting'] })).toEqual([asks.id]);
    expect(await ids({ before: asks.id })).toEqual([done.id]);
    await failsWith(host.runs.show({ id: 'nothing' }), 'unknown_run');
  });
}
