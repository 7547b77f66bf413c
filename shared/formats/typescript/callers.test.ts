import { expect, test } from 'vitest';
import { finish } from '#test/catalog';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { hostWithModel } from '#test/mock-provider-fixture';
import { call, colossus, oaf, processOf, python, task } from '#test/programs';
import { programPath, runOf } from '#test/runs';
import { signed, triggerHost } from '#test/triggers';
import { from, step } from '#test/workflows';

const GREET = `/**
 * Greet someone.
 * @version 1
 */
export default ({ name, id = 0n }: { name: string; id?: bigint }) => \`Hello, \${name} \${id + 1n}\`;`;

const greet = { 'greet.program.ts': GREET };
const ID = 2n ** 63n;

const calling = (body) => ({
  'caller.program.ts': `import { runProgram } from 'repertoire/program';\nexport default async () => ${body};`,
});

test('a program calls each format', async () => {
  const { host } = await hostWithModel(['Done.']);
  const files = {
    ...calling(`Promise.all([
      runProgram('greet', { name: 'Ada', id: ${ID}n }), runProgram('shout', 'hey'), runProgram('writer', { task: 'Go' }),
      runProgram('echo@1', { when: new Date(0) }), runProgram('stages', { name: 'Bo' })])`),
    ...greet,
    ...python('shout', 'return task.upper()'),
    ...oaf('writer'),
    ...colossus('echo', [step.emit('got', from('/inputs'))]),
    ...processOf('stages', [task('say', 'tool:echo', { text: from('/input/name') })]),
  };
  const { output, error } = await runOf(host, files, { input: {} });
  expect(error ?? output).toMatchObject([
    `Hello, Ada ${ID + 1n}`,
    'HEY',
    { reply: 'Done.' },
    { got: { when: '1970-01-01T00:00:00.000Z' } },
    { results: { say: expect.anything() } },
  ]);
});

const HELLO = 'Hello, Ada 1';
const AFTER = { after: { first: 'succeeded' } };

test.each([
  [
    'Python',
    python('caller', 'return [run_program("greet", "Ada"), run_program("greet", {"name": "Ada"})]'),
    [HELLO, HELLO],
  ],
  ['Colossus', colossus('caller', [call('out', 'greet', from('/inputs'))]), { out: { outputs: HELLO } }],
  [
    'a process',
    processOf('caller', [task('first', 'program:greet'), task('second', 'program:greet', undefined, AFTER)]),
    { results: { first: HELLO, second: HELLO } },
  ],
])('%s calls a program', async (_, files, expected) => {
  const { output, error } = await runOf(testHost(), { ...files, ...greet }, { input: { name: 'Ada' } });
  expect(error ?? output).toMatchObject(expected);
});

test('input that is refused starts no run, and fails a caller with the reason', async () => {
  const host = testHost();
  await expect(runOf(host, greet, { input: { name: 'Ada', di: 1 } })).rejects.toMatchObject({ code: 'invalid_input' });
  expect(await host.runs.list({})).toEqual([]);
  const { error } = await runOf(host, { ...calling("runProgram('greet', { nme: 'Ada' })"), ...greet }, { input: {} });
  expect(error.message).toContain('Did you mean "name"?');
});

test('a webhook gives a program the part of a delivery that its type names', async () => {
  const host = await triggerHost();
  const path = programPath({
    'hook.program.ts': 'export default ({ body }: { body: { n: bigint } }) => [typeof body.n, Object.keys(body)];',
    'hook.test.yaml': 'tests: [{name: runs, input: {body: {n: 1}}, expect: {output: [bigint, [n]]}}]',
  });
  await finish(host.authoring.publish({ path }));
  const { secret, warning } = await host.add({ kind: 'webhook' }, { program: 'hook' });
  const { runId: id } = await host.triggers.ingest('a', signed(secret, 'first', '{"n": 1, "more": true}'));
  await host.triggers.catchUp();
  expect([warning, (await host.runs.settled(id)).output]).toEqual([undefined, ['bigint', ['n']]]);
});

test('a schedule checks its input at once, and a subscription passes on the part of an event that is named', async () => {
  const host = await triggerHost();
  const notify = 'export default ({ event }: { event: { payload: { output: string } } }) => event;';
  for (const files of [greet, { 'notify.program.ts': notify }])
    await finish(host.authoring.gate.publish(await host.catalog.read(programPath(files)), { register: true }));
  const hourly = { kind: 'schedule', timing: { kind: 'interval', seconds: 3600 }, startsAt: Date.now() - 1 };
  await expect(host.add(hourly, { program: 'greet', input: { nme: 'Ada' } })).rejects.toThrow('Did you mean "name"?');
  await host.add({ kind: 'subscription', eventType: 'run.finished.v1', of: 'greet' }, { program: 'notify' });
  await host.add(hourly, { program: 'greet', input: { task: 'Ada', id: ID } });
  while (await host.triggers.catchUp())
    for (const { id } of await host.runs.list({ statuses: ['queued'] })) await host.runs.settled(id);
  const [notified] = await host.runs.list({ program: 'notify' });
  expect((await host.runs.show(notified)).output).toEqual({ payload: { output: `Hello, Ada ${ID + 1n}` } });
});

test('the template passes its test', async () => {
  const { authoring } = testHost();
  const { path } = await authoring.create({ name: 'résumé', format: 'typescript', folder: tempFolder() });
  const { events, test: report } = await finish(authoring.test({ path }));
  expect([events.at(-1).validation.diagnostics, report.ranProgram]).toEqual([[], true]);
});
