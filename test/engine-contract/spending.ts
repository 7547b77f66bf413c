import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../files';
import { testHost } from '../host';
import { FOREVER, startMockProvider } from '../mock-provider';
import { append, appendTask, call, colossus, processOf, python, task, typescript } from '../programs';
import { logOf, requestFor, runOf, settle } from '../runs';
import { stage, step } from '../workflows';
import type { Open } from './engine';

const ASKING = { messages: [{ role: 'user', content: 'Hello?' }] };
const ask = (id: string) => ({ id, type: 'agent', prompt: `${id}?` });

/** Each request costs $0.25, and the limit lets `requests` of them through. */
async function limitedTo(open: Open, requests: number) {
  const mock = await startMockProvider(() => ({ text: 'Hi', usage: { input: 100_000, output: 0 } }));
  onTestFinished(mock.close);
  const home = tempFolder();
  const { models } = testHost({ home });
  await models.setLimit({ monthlyLimitUsd: requests * 0.25 });
  const host = await open({ home, workerHome: home, env: mock.env('openai') });
  return { host, mock, lift: () => models.setLimit({ monthlyLimitUsd: null }) };
}

export function spending(open: Open) {
  test('a model request that was cancelled midway leaves the cost unknown', async () => {
    const { host, mock } = await limitedTo(open, 1);
    mock.reply({ text: 'Once', hold: FOREVER });
    const { id } = await host.runs.start(requestFor(colossus('asker', [ask('model')])));
    await expect.poll(() => mock.requests).toHaveLength(1);
    expect(await settle(host, host.runs.cancel({ id }))).toMatchObject({
      status: 'cancelled',
      usage: { costUsd: null },
    });
  });

  test('a run that failed at the limit goes on from there once it is raised, and repeats nothing', async () => {
    const { host, mock, lift } = await limitedTo(open, 1);
    const program = python(
      'writer',
      'write("log.txt", llm("One?") + "\\n", "append")',
      'try:',
      '    second = llm("Two?")',
      'except Exception:',
      '    second = str(now()) + llm("Two, once more?")',
      'write("log.txt", second + " again\\n", "append")',
    );
    const { id } = await runOf(host, program);
    const failed = await settle(host, host.runs.consent({ id, decision: 'run' }));
    const stopped = { status: 'failed', error: { code: 'spending_limit' } };
    expect(failed).toMatchObject({ ...stopped, stoppedAtLimit: { step: 3, resumable: true } });
    expect(failed.error?.message).toContain(failed.remote ? "the worker's data folder" : 'Settings');
    expect(await settle(host, host.runs.resume({ id }))).toMatchObject(stopped);

    await lift();
    await Promise.all([host.runs.resume({ id }), host.runs.resume({ id })]);
    const run = await host.runs.settled(id);
    expect(run).toMatchObject({ status: 'completed', error: undefined, usage: { costUsd: 0.5 } });
    expect([logOf(run), mock.requests.length]).toEqual([['Hi', 'Hi again'], 2]);
  });

  test('it goes on inside a step, and in the calls that were open beside it', async () => {
    const { host, mock, lift } = await limitedTo(open, 0);
    const body = `return Promise.all([
      step('Write', async () => (await log('before'), llm('One?'))),
      approve('Go on?'),
    ]);`;
    const failed = await runOf(host, typescript('stepper', body), { allow: ['write'] });
    expect(failed).toMatchObject({ error: { code: 'spending_limit' }, stoppedAtLimit: { resumable: true } });
    await lift();
    const { id } = await settle(host, host.runs.resume({ id: failed.id }));
    const run = await settle(host, host.runs.answer({ id, answer: true }));
    expect([run.output, logOf(run), mock.requests.length]).toEqual([['Hi', true], ['before'], 1]);
  });

  test('an effect that was begun beside the refused request is no answer to it, and is not repeated', async () => {
    const { host, mock, lift } = await limitedTo(open, 0);
    const body = `const [asked] = await Promise.allSettled([llm('One?'), bash('echo beside >> log.txt')]);
    if (asked.status === 'rejected') throw asked.reason;
    return asked.value;`;
    const { id } = await runOf(host, typescript('beside', body));
    // The command begins only now, long after the refusal.
    const failed = await settle(host, host.runs.consent({ id, decision: 'once' }));
    expect(failed).toMatchObject({ error: { code: 'spending_limit' }, stoppedAtLimit: { resumable: true } });
    await lift();
    const run = await settle(host, host.runs.resume({ id }));
    expect([run.output, logOf(run), mock.requests.length]).toEqual(['Hi', ['beside'], 1]);
  });

  test('it goes on inside its children, and in the branches that were withdrawn', async () => {
    const { host, mock, lift } = await limitedTo(open, 0);
    const branches = [[step.approval('go'), call('asks', 'asker')], [call('waits', 'waiter')]];
    const files = {
      ...colossus('parent', [step.parallel('both', 2, ...branches), append('last')]),
      ...colossus('asker', [append('before'), ask('model'), append('after')]),
      ...colossus('waiter', [append('early'), step.approval('late')]),
    };
    const { id, waits } = await runOf(host, files, { allow: ['write'] });
    const key = waits.find(({ runId }) => runId === id)?.key;
    const failed = await settle(host, host.runs.answer({ id, key, answer: true }));
    expect(failed).toMatchObject({ status: 'failed', stoppedAtLimit: { resumable: true } });

    await lift();
    expect((await settle(host, host.runs.resume({ id }))).waits).toMatchObject([{ program: 'waiter' }]);
    const run = await settle(host, host.runs.answer({ id, answer: true }));
    expect([run.status, mock.requests.length]).toEqual(['completed', 1]);
    expect(logOf(run)).toEqual(['early', 'before', 'after', 'last']);
  });

  test('what other stages did after the refusal stands, and so does a signal that came early', async () => {
    const { host, lift } = await limitedTo(open, 0);
    const stages = [
      task('model', 'tool:model_request', ASKING),
      stage.gate('gate'),
      appendTask('aside', { after: { gate: 'approved' } }),
      stage.signal('paid', { after: { model: 'succeeded' } }),
    ];
    const { id } = await runOf(host, processOf('order', stages), { allow: ['write'] });
    await host.runs.signal({ id, type: 'paid', payload: 12 });
    expect((await settle(host, host.runs.answer({ id, answer: true }))).status).toBe('failed');

    await lift();
    const run = await settle(host, host.runs.resume({ id }));
    expect([run.output, logOf(run)]).toMatchObject([{ results: { paid: 12 } }, ['aside']]);
  });

  test('of a child that was tried twice, only the last try goes on', async () => {
    const { host, mock, lift } = await limitedTo(open, 0);
    const twice = { retryPolicy: { maximumAttempts: 2 } };
    const files = {
      ...processOf('order', [task('job', 'program:asker', {}, twice)]),
      ...colossus('asker', [ask('model'), append('after')]),
    };
    const { id } = await runOf(host, files, { allow: ['write'] });

    await lift();
    const run = await settle(host, host.runs.resume({ id }));
    expect([run.status, logOf(run), mock.requests.length]).toEqual(['completed', ['after'], 1]);
  });

  test('a refusal that a later stage has acted on stands, and the others are tried again', async () => {
    const { host, mock, lift } = await limitedTo(open, 0);
    const stages = [
      task('first', 'tool:model_request', ASKING),
      appendTask('instead', { after: { first: 'failed' } }),
      appendTask('usual', { after: { first: 'succeeded' } }),
      task('second', 'tool:model_request', ASKING, { after: { instead: 'succeeded' } }),
    ];
    const { id } = await runOf(host, processOf('order', stages), { allow: ['write'] });

    await lift();
    const run = await settle(host, host.runs.resume({ id }));
    expect([run.status, logOf(run), mock.requests.length]).toEqual(['completed', ['instead'], 1]);
  });

  test('a withdrawn child forgets the calls with which it met the cancel', async () => {
    const { host, lift } = await limitedTo(open, 0);
    const branches = [[step.approval('go'), ask('model')], [call('waits', 'middle')]];
    const files = {
      ...colossus('parent', [step.parallel('both', 2, ...branches)]),
      ...processOf('middle', [task('job', 'program:waiter', { task: '' })]),
      ...python(
        'waiter',
        'try:',
        '    approve("Go?")',
        'except CancelledError:',
        '    write("log.txt", "gave up\\n", "append")',
        'write("log.txt", "went on\\n", "append")',
      ),
    };
    const { id, waits } = await runOf(host, files, { allow: ['write'] });
    const key = waits.find(({ runId }) => runId === id)?.key;
    await settle(host, host.runs.answer({ id, key, answer: true }));

    await lift();
    await settle(host, host.runs.resume({ id }));
    const run = await settle(host, host.runs.answer({ id, answer: true }));
    expect([run.status, logOf(run)]).toEqual(['completed', ['went on']]);
  });

  test('a run that took over a refused child from another leaves that child alone', async () => {
    const { host, lift } = await limitedTo(open, 0);
    const stages = [task('job', 'program:asker', {}), stage.wait('pause', 1, { after: { job: 'failed' } })];
    const files = {
      ...processOf('order', [
        ...stages,
        task('model', 'tool:model_request', ASKING, { after: { pause: 'succeeded' } }),
      ]),
      ...colossus('asker', [ask('model'), append('after')]),
    };
    const first = await runOf(host, files, { allow: ['write'] });
    const fromStep = (await host.runs.steps({ id: first.id })).at(-1)?.number;
    const { id } = await settle(host, host.runs.rerun({ id: first.id, fromStep, allow: ['write'] }));
    await host.runs.remove({ ids: [first.id] });

    await lift();
    const run = await settle(host, host.runs.resume({ id }));
    expect([run.status, logOf(run)]).toEqual(['completed', []]);
  });

  test('a run that has compensated for the refusal stays failed', async () => {
    const { host, mock, lift } = await limitedTo(open, 0);
    const program = colossus('careful', [append('done'), ask('model')], {
      compensation: [append('undone', { idempotency: 'undo' })],
    });
    const { id, stoppedAtLimit } = await runOf(host, program, { allow: ['write'] });
    expect(stoppedAtLimit).toMatchObject({ resumable: false });

    await lift();
    const run = await settle(host, host.runs.resume({ id }));
    expect([run.status, logOf(run), mock.requests]).toEqual(['failed', ['done', 'undone'], []]);
  });
}
