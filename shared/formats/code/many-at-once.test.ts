import { expect, test } from 'vitest';
import { LIMITS } from '../../limits';
import { scriptedContext } from '../scripted/context';
import { createCodeDriver } from './driver';

const call = (key, name, args = {}) => ({ type: 'call', key, name, args });
const returns = (scope, value = null) => ({ type: 'return', scope, value });
const nap = (key, durationMs = 5) => call(key, 'sleep', { durationMs });
const step = (key) => call(key, 'step', { name: 'Count' });

/** Drives a program that answers its prompts with these turns, whatever they say. A list stands for its events. */
async function drive(turns, replies = {}) {
  const prompts = [];
  let isClosed = false;
  const process = {
    send: (prompt) => prompts.push(prompt),
    async receive() {
      // Longer than the scripted context waits before it lets time pass.
      await new Promise((resolve) => setTimeout(resolve, 3));
      const turn = turns[prompts.length - 1];
      return Array.isArray(turn) ? { type: 'turn', events: turn } : turn;
    },
    async close() {
      isClosed = true;
      return '';
    },
  };
  const context = scriptedContext(replies);
  const driver = createCodeDriver({ start: async () => process });
  const driving = driver.drive(context, { definition: { takesTurns: true } }, {});
  const outcome = await Promise.race([driving, context.stuck]).then(
    (output) => ({ output, isClosed }),
    ({ code, message }) => ({ code, message, isClosed }),
  );
  return { ...outcome, prompts, calls: context.calls };
}

test.each([
  ['is no turn', ['hello']],
  ['has an event of no known kind', [[{ type: 'explode' }]]],
  ['has a call without arguments', [[{ type: 'call', key: '1', name: 'now' }]]],
  ["takes one of the driver's keys", [[call('printed', 'now')]]],
  ['uses a key twice', [[nap('1'), nap('1')]]],
  ['makes a call inside one of ours', [[call('1', 'llm', { prompt: 'Hi' }), nap('1/1')]]],
  ['returns from a function that does not run', [[returns('7/')]]],
  ['raises something that is no failure', [[{ type: 'raise', scope: '', value: 3 }]]],
])('a reply that %s ends the program, and none of its calls is made', async (_, turns) => {
  expect(await drive(turns)).toMatchObject({ code: 'protocol_error', isClosed: true, calls: [] });
});

const naps = (length) => Array.from({ length }, (_, index) => nap(String(index + 1)));
const TOO_LARGE = 'x'.repeat(LIMITS.valueBytes + 1);

test.each([
  ['100,000 calls', naps(LIMITS.callsPerRun + 1)],
  ['10,000 calls and timers', naps(LIMITS.callsAtOnce + 1)],
  ['16 MiB', [nap('1'), { type: 'raise', scope: '', value: { code: 'oops', message: TOO_LARGE } }]],
])('a reply past the limit of %s ends the program, and none of its calls is made', async (limit, events) => {
  expect(await drive([events])).toMatchObject({ message: expect.stringContaining(limit), isClosed: true, calls: [] });
});

test('a step that calls itself without end fails at the limit', async () => {
  const keys = Array.from({ length: LIMITS.functionDepth + 1 }, (_, depth) => `${'1/'.repeat(depth)}1`);
  const { prompts } = await drive([...keys.map((key) => [step(key)]), [returns('')]]);
  expect(prompts.at(-1)).toMatchObject({ type: 'failure', key: keys.at(-1), value: { code: 'too_deep' } });
});

test.each([
  [call('1', 'sleep', { durationMs: 'soon' }), 'invalid_arguments'],
  [call('1', 'ask', { kind: 'input', prompt: { not: 'text' } }), 'invalid_arguments'],
  [call('1', 'ask', { kind: 'input', prompt: 'Who?', details: TOO_LARGE }), 'too_large'],
  [call('1', 'agent', { prompt: 'Hi' }), 'invalid_arguments'],
  [call('1', 'constructor'), 'unknown_call'],
])('the wrong call %# fails without reaching the engine', async (event, code) => {
  const { prompts, calls } = await drive([[event], [returns('')]]);
  expect([prompts[1], calls]).toMatchObject([{ type: 'failure', key: '1', value: { code } }, []]);
});

test.each([
  ['at once', [[]]],
  ['after its last result', [[nap('1')], []]],
  ['inside a step', [[step('1')], []]],
  ['for a timer of a step that has ended', [[step('1')], [nap('1/1'), returns('1/')], []]],
])('a program that waits on nothing %s fails', async (_, turns) => {
  expect(await drive(turns)).toMatchObject({ code: 'waits_for_ever', isClosed: true });
});

test('scripted time passes only while the program waits, and its clock shows it', async () => {
  const { prompts, output } = await drive([[nap('1', 50), nap('2', 10)], [nap('3', 10)], [], [returns('', 'done')]]);
  const start = prompts[0].time;
  expect(prompts.slice(1).map(({ key, time }) => `${key} at ${time - start}`)).toEqual([
    '2 at 10',
    '3 at 20',
    '1 at 50',
  ]);
  expect(output).toBe('done');
});

test('a step that has ended can make no more calls', async () => {
  const { prompts, calls } = await drive([[step('1')], [returns('1/', 2)], [nap('1/1')], [returns('')]]);
  expect(prompts.slice(1)).toMatchObject([
    { type: 'invoke', key: '1', scope: '1/', callback: 'body' },
    { type: 'result', key: '1', value: 2 },
    { type: 'failure', key: '1/1', value: { code: 'step_ended' } },
  ]);
  expect(calls.map(({ kind }) => kind)).toEqual(['step']);
});

test('a warning names the effects that were left open, and first those that failed', async () => {
  const tool = (key, name, args = {}) => call(key, 'tool', { tool: name, args });
  const left = [tool('1', 'write'), tool('2', 'read'), tool('3', 'bash'), step('4'), nap('5'), tool('6', 'write')];
  const replies = { write: ['ok', 'ok'], read: ['text'], bash: [{ error: 'No.' }] };
  const { calls } = await drive([[...left, returns('')]], replies);
  expect(calls.at(-1).request).toEqual([
    'The program returned without waiting for "bash", which then failed (No.); "write", which was finished (2 times); "read", which was stopped; the step "Count", which was stopped; a timer, which was stopped. Code that was to follow did not run. If that is not meant, add an await.',
  ]);
});

test.each([
  ['a timer that lost a race', [[nap('1', 50), nap('2')], [returns('')]], undefined],
  ['a timer that was cleared', [[nap('1'), { type: 'withdraw', key: '1' }, returns('')]], undefined],
  ['a timer that was set last', [[nap('1'), returns('')]], 'a timer'],
  ['a model request', [[call('1', 'llm', { prompt: 'Hi' }), nap('2')], [returns('')]], '"llm"'],
])('whether %s brings a warning, when it is left open', async (_, turns, named) => {
  const [warning] = (await drive(turns)).calls.find(({ kind }) => kind === 'note')?.request ?? [];
  expect(warning?.match(/waiting for (.*?), which/)[1]).toBe(named);
});

test('replies are named after what the program calls, and so is one that is missing', async () => {
  const first = [call('1', 'llm', { prompt: 'A' }), call('2', 'llm', { prompt: 'B' })];
  const asking = [call('3', 'ask', { kind: 'approval', prompt: 'Go?' })];
  const { prompts, message } = await drive([first, asking, []], { llm: ['a', 'b'] });
  expect(prompts.slice(1).map(({ key, value }) => key + value)).toEqual(['1a', '2b']);
  expect(message).toContain('No reply is left for "approve"');
});
