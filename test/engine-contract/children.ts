import { expect, onTestFinished, test } from 'vitest';
import { startMockProvider } from '../mock-provider';
import { append, call, colossus, oaf, processOf, python, task } from '../programs';
import { logOf, runOf, settle } from '../runs';
import { from, stage, step } from '../workflows';
import type { Open } from './engine';

export function children(open: Open) {
  test('a process calls a program of each other format', async () => {
    const mock = await startMockProvider(['Hello.']);
    onTestFinished(mock.close);
    const host = await open({ env: mock.env() });
    const names = ['loud', 'greet', 'quote'];
    const programs = {
      ...processOf(
        'all',
        names.map((name) => task(name, `program:${name}`)),
      ),
      ...python('loud', 'return task.upper()'),
      ...oaf('greet'),
      ...colossus('quote', [step.emit('said', from('/inputs/task'))]),
    };
    const run = await runOf(host, programs, { input: { task: 'hi' } });
    expect(run.output).toMatchObject({ results: { loud: 'HI', greet: { reply: 'Hello.' }, quote: { said: 'hi' } } });
    expect(run.usage).toMatchObject({ inputTokens: 10 });
    const steps = await host.runs.steps({ id: run.id });
    const started = await Promise.all(steps.map(({ childRunId = '' }) => host.runs.show({ id: childRunId })));
    expect(started.map(({ format, parentId, status }) => [format, parentId, status]).sort()).toEqual(
      ['colossus', 'oaf', 'python'].map((format) => [format, run.id, 'completed']),
    );
  });

  test("a child's requests show on its parent, and can be decided on either", async () => {
    const host = await open();
    const programs = {
      ...colossus('parent', [call('inner', 'child'), append('c')]),
      ...colossus('child', [step.approval('go'), append('a'), append('b')]),
    };
    const run = await runOf(host, programs);
    expect(run).toMatchObject({ status: 'waiting', waits: [{ program: 'child' }] });
    expect((await host.runs.graph(run)).nodes).toMatchObject({ inner: 'waiting' });
    const [asked] = (await settle(host, host.runs.answer({ id: run.id, answer: true }))).waits;
    await host.runs.consent({ id: asked?.runId ?? '', decision: 'run' });
    expect((await host.runs.settled(run.id)).status).toBe('completed');
    expect(logOf(run)).toEqual(['a', 'b', 'c']);
  });

  test('a signal to the parent reaches the child that waits for it', async () => {
    const host = await open();
    const programs = {
      ...processOf('outer', [task('in', 'program:inner')]),
      ...processOf('inner', [stage.signal('go')]),
    };
    const { id } = await runOf(host, programs);
    const run = await settle(host, host.runs.signal({ id, type: 'go', payload: 'now' }));
    expect(run.output).toMatchObject({ results: { in: { results: { go: 'now' } } } });
  });

  test("a child's failure is its parent's, with the cause", async () => {
    const programs = {
      ...colossus('parent', [call('inner', 'child')]),
      ...colossus('child', [step.tool('read', 'read_text', { file_path: 'gone.txt' })]),
    };
    const { error } = await runOf(await open(), programs);
    expect(error).toMatchObject({ code: 'child_failed', message: expect.stringContaining('gone.txt') });
  });

  test('a child that takes too long is cancelled', async () => {
    const host = await open();
    const programs = {
      ...processOf('outer', [task('in', 'program:child', {}, { timeoutMs: 300 })]),
      ...colossus('child', [step.approval('go')]),
    };
    const { id } = await runOf(host, programs);
    await expect.poll(async () => (await host.runs.settled(id)).error?.data).toEqual({ outcomes: { in: 'timed_out' } });
    expect(await host.runs.list({ program: 'child' })).toMatchObject([{ status: 'cancelled' }]);
  });
}
