import { expect, test } from 'vitest';
import { noProcessIn, processesIn } from '#test/crashing';
import { testHost } from '#test/host';
import { colossus, python } from '#test/programs';
import { logged, logOf, requestFor, runOf, settle, timeline } from '#test/runs';
import { step } from '#test/workflows';

/** A name that no other test's Python process has in its working folder. */
const uniqueName = () => `p${crypto.randomUUID().slice(0, 8)}`;

test.each([
  ['a question', 'ask_user("Name?")'],
  ['a signal', 'wait_for_signal("go")'],
  ['a timer', 'sleep(3600)'],
  ['consent', 'write("log.txt", "a")'],
])('a run that waits for %s holds no process', async (_what, line) => {
  const host = testHost();
  const name = uniqueName();
  const run = await host.runs.start(requestFor(python(name, line)));
  await expect.poll(async () => (await host.runs.show(run)).status).toBe('waiting');
  await noProcessIn(name);
});

const cleaningUp = (name, line) =>
  python(name, 'try:', `    ${line}`, 'except CancelledError:', '    write("log.txt", "cleanup\\n", "append")');

test('a cancel raises CancelledError in Python, and ends every process that its command started', async () => {
  const host = testHost();
  const name = uniqueName();
  const tree = 'setsid sleep 600 & (trap \\"\\" TERM; sleep 600) & echo started >> log.txt; wait';
  const program = cleaningUp(name, `bash("${tree}", timeout=600000)`);
  const run = await host.runs.start(requestFor(program, { allow: ['write', 'command'] }));
  await logged(run, 'started');
  expect([processesIn(name) > 0, processesIn(run.workdir) > 2]).toEqual([true, true]);

  expect((await settle(host, host.runs.cancel(run))).status).toBe('cancelled');
  await noProcessIn(name);
  await noProcessIn(run.workdir);
  expect(await timeline(host, run)).toEqual([
    expect.stringMatching(/^bash setsid.* cancelled$/),
    'write log.txt cancelled',
  ]);
  expect((await host.runs.step({ id: run.id, number: 1 })).error.message).toContain('may have happened in part');
  expect(logOf(run)).toEqual(['started']);
});

test('a program that swallows the cancel and spins is ended all the same', async () => {
  const host = testHost();
  const name = uniqueName();
  const lines = ['while True:', '    try:', '        while True: pass', '    except BaseException:', '        pass'];
  const run = await host.runs.start(
    requestFor(python(name, 'write("log.txt", "a\\n")', ...lines), { allow: ['write'] }),
  );
  await logged(run, 'a');
  expect((await settle(host, host.runs.cancel(run))).status).toBe('cancelled');
  await noProcessIn(name);
});

test('a question, a request for consent and an uncertain effect are each announced once', async () => {
  const notices = [];
  const platform = { secrets: { get() {} }, notify: ({ title }) => notices.push(title) };
  const host = testHost({ platform });
  const slow = step.tool('slow', 'bash', { command: 'sleep 600', timeout: 50 });
  const { id } = await runOf(host, colossus('busy', [step.approval('go'), slow]));
  await settle(host, host.runs.resume({ id }));
  await settle(host, host.runs.answer({ id, answer: true }));
  await settle(host, host.runs.consent({ id, decision: 'once' }));
  const run = await settle(host, host.runs.resume({ id }));
  expect(notices).toEqual(['busy needs you', 'busy asks for consent', 'busy needs a decision']);
  expect(run.waits).toMatchObject([{ kind: 'uncertain', preview: { kind: 'command', text: 'sleep 600' } }]);
  expect((await host.runs.step({ id, number: 2 })).binding.policy).toBe('command: approved once');
});
