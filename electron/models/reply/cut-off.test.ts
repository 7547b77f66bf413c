import { describe, expect, test } from 'vitest';
import { everyProvider, REASONERS } from '#test/models';

const cut = (text: string, more = {}) => ({ text, finish: 'length' as const, ...more });
const WRITE = { name: 'write', description: '', parameters: { type: 'object' } };
const schema = { type: 'object', properties: { total: { type: 'integer' } } };
const OPENING = 'After adding up every line of the invoice, and then checking each one twice,';

describe.each(REASONERS)('%s', (model) => {
  test('asks for JSON once more, then continues it, and counts every request', async () => {
    const { ask, mock } = await everyProvider([cut('{ "total": 1'), cut('{"total": 12'), '{"total": 1250}']);
    expect(await ask(model, { schema })).toMatchObject({ text: '{"total": 1250}', usage: { inputTokens: 30 } });
    expect(mock.requests.map(({ raw }) => /"json_schema"|"responseSchema"/.test(raw))).toEqual([true, true, false]);
  });

  test('prices the cached tokens of each part, and stops between parts at the spending limit', async () => {
    const usage = { input: 1_000_000, cached: 500_000, output: 0 };
    const { ask, host } = await everyProvider([cut('12', { usage }), { text: '125', usage }, cut('12', { usage })]);
    await host.models.setPrice({ model, input: 3, output: 9, cached: 1 });
    await host.models.setLimit({ monthlyLimitUsd: 5 });
    expect(await ask(model)).toMatchObject({ text: '125', usage: { cachedTokens: 1_000_000, costUsd: 4 } });
    await expect(ask(model)).rejects.toMatchObject({ code: 'spending_limit' });
    expect((await host.models.settings()).spentThisMonthUsd).toBe(6);
  });

  test('never makes a call from a reply that was cut off', async () => {
    const [half, small] = [{ text: 'half' }, { text: 'small' }].map((args) => ({
      toolCalls: [{ name: 'write', arguments: args }],
    }));
    const { ask, mock } = await everyProvider([cut('', half), small, cut('', half), cut('', half)]);
    expect(await ask(model, { tools: [WRITE] })).toMatchObject(small);
    expect(mock.requests.at(-1).raw).toContain('smaller calls');
    await expect(ask(model, { tools: [WRITE] })).rejects.toMatchObject({
      code: 'truncated',
      message: expect.stringContaining('tool call'),
    });
  });

  test('asks once more after a reply that is all reasoning', async () => {
    const [endless, silent] = [cut('', { reasoning: 'Hmm' }), { reasoning: 'It is 5.' }];
    const { ask } = await everyProvider([endless, '5', endless, endless, silent, silent]);
    expect(await ask(model)).toMatchObject({ text: '5', reasoning: 'Hmm' });
    await expect(ask(model)).rejects.toMatchObject({ code: 'truncated', trace: 'Hmm\n\nHmm' });
    await expect(ask(model)).rejects.toMatchObject({ code: 'no_answer' });
  });
});

test.each([
  ['repeats what it was asked to', `${OPENING.slice(-44)} the total is 1250.`, '1250.'],
  ['repeats more', ` ${OPENING.slice(6)} the total is 12 euros.`, '12 euros.'],
  ['reasons first', `<think>Go on.</think>${OPENING.slice(-44)} the total is 12.`, '12.'],
])('the parts are joined when the model %s', async (_how, more, total) => {
  const { ask, host } = await everyProvider([cut(`<think>Add.</think>${OPENING} the total is 12`), more], {
    gateway: true,
  });
  const shown: string[] = [];
  host.events.subscribe((event) => event.kind === 'text' && shown.push(event.text));
  expect((await ask('local/mock')).text).toBe(`${OPENING} the total is ${total}`);
  expect(shown.at(-1)).toBe(`${OPENING} the total is ${total}`);
});

test.each([
  ['gives no overlap', ['5 euros.'], 2],
  ['adds nothing', [cut('The total is 12')], 2],
  ['only repeats', ['The total is 12'], 2],
  ['shows that its template opens reasoning', ['Go on.</think>The total is 12, so no refund. reject'], 2],
  ['refuses', [{ status: 400 }], 2],
  ['never ends', ['3', '34', '345', '3456'].map((digits) => cut(`The total is 12${digits}`)), 4],
])('it fails, and keeps the text, when the model %s', async (_how, more, requests) => {
  const { ask, mock } = await everyProvider([cut('The total is 12'), ...more], { gateway: true });
  await expect(ask('local/mock')).rejects.toMatchObject({
    code: 'truncated',
    message: expect.stringContaining('local/mock reached its output limit'),
    trace: expect.stringContaining('The total is 12'),
  });
  expect(mock.requests).toHaveLength(requests);
});

test.each([
  ['is given again in other words', [cut('{"note": "Well'), '{"total": 5}']],
  ['was closed before the limit', [cut('{"total": 5}\n\n\n')]],
])('JSON that %s is an answer', async (_how, replies) => {
  const { ask } = await everyProvider(replies, { gateway: true });
  expect(JSON.parse((await ask('local/mock', { schema })).text)).toEqual({ total: 5 });
});

test('a rate limit between two parts is not shown as a reply that broke off', async () => {
  const limited = { status: 429, headers: { 'retry-after': '0' } };
  const { ask, host } = await everyProvider([cut('It is 12'), limited, 'It is 125.'], { gateway: true });
  const shown: string[] = [];
  host.events.subscribe((event) => event.kind === 'text' && shown.push(event.text));
  await ask('local/mock');
  expect(shown.at(-1)).toBe('It is 125.');
});

test("a model in Anthropic's format that is no Claude gets a generous limit, unless it refuses that", async () => {
  const message = 'Invalid max_tokens value, the valid range of max_tokens is [1, 8192]';
  const rules = [
    ({ model, body }) => (model === 'small' && body.max_tokens > 8192 ? { status: 400, message } : undefined),
  ];
  const { ask, mock } = await everyProvider(() => 'Hi', { rules, gateway: true });
  for (const model of ['claude-next-9', 'large', 'small']) await ask(`anthropic/${model}`);
  expect(mock.requests.map(({ body }) => body.max_tokens)).toEqual([128_000, 32_000, 32_000, 8192]);
});
