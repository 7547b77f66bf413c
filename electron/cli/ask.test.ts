import { expect, test } from 'vitest';
import { runCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { append, colossus } from '#test/programs';
import { logOf, programPath, runOf } from '#test/runs';
import { onTerminal } from '#test/terminal';
import { step } from '#test/workflows';

function run(...steps) {
  const host = testHost();
  const workdir = tempFolder(colossus('talk', steps));
  return { host, workdir, ...onTerminal(['run', 'talk.yaml'], { home: host.home, cwd: workdir }) };
}

test('on a terminal, run shows progress and asks everything in place', async () => {
  const { type, screen, exit, workdir } = run(
    { id: 'count', type: 'wait_for_input', prompt: 'How many?\u001b[2J', schema: { type: 'integer' } },
    step.approval('go'),
    append('a'),
    step.tool('slow', 'bash', { command: 'sleep 600', timeout: 50 }),
  );
  await type('\n> ', 'three\r');
  await type('\n> ', '3\r');
  await type('Approve?', '\r');
  await type('Approve?', 'y\r');
  await type('Allow?', 'o\r');
  await type('Allow?', 'run\r');
  await type('Mark it', 'd\r');
  await type('Its result', 'sent\r');
  expect([await exit, logOf({ workdir })]).toEqual([0, ['a']]);
  const shown = ['How many?\\x1b[2J', 'does not fit', '✓ 1. count', '\n+a\n', '✓ 3. a', 'sleep 600', '"text": "sent"'];
  for (const text of shown) expect(screen()).toContain(text);
});

test('an effect that a continued run holds back is shown beside the earlier one, and allowed only once', async () => {
  const host = testHost();
  const first = await runOf(host, colossus('talk', [append('Hello'), append('kept')]), { allow: ['write'] });
  const reworded = programPath(colossus('talk', [append('Hi'), append('kept')]));
  const options = { home: host.home, cwd: first.workdir };
  const { type, screen, exit } = onTerminal(['runs', 'continue', first.id, reworded, '--allow', 'write'], options);
  await type('Allow?', 'always\r');
  await type('Allow?', 'o\r');
  expect([await exit, logOf(first)]).toEqual([0, ['Hello', 'kept', 'Hi']]);
  expect(screen()).toMatch(/Earlier: .*Hello.*Now: .*\+Hi.*\[o\]nce, or \[d\]eny.*2\. kept.* \(reused\)/s);

  const [{ id }] = await host.runs.list({});
  const shown = await runCli(['runs', 'show', id, '--json'], options);
  expect(JSON.parse(shown.stdout)).toMatchObject({ continues: first.id, reused: 1 });
});

test.each([
  ['Ctrl+C', '\u0003', 1, 'cancelled'],
  ['Ctrl+D', '\u0004', 3, 'waiting'],
])('%s at a question', async (_name, keys, status, left) => {
  const { type, exit, host } = run(step.approval('go'));
  await type('Approve?', keys);
  expect(await exit).toBe(status);
  expect(await host.runs.list({})).toMatchObject([{ status: left }]);
});
