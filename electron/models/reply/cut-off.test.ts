import { describe, expect, test } from 'vitest';
import { everyProvider, REASONERS } from '#test/models';

const cut = (text: string, more = {}) => ({ text, finish: 'length' as const, ...more });
const WRITE = { name: 'write', description: '', parameters: { type: 'object' } };
const OPENING = 'After adding up every line of the invoice, and then checking each one twice,';

describe.each(REASONERS)('%s', (model) => {
  test('continues a reply from its last words, and counts every request', async () => {
    const { ask, mock } = await everyProvider([cut('{"total": 12'), '{"total": 1250}']);
    const schema = { type: 'object', properties: { total: { type: 'integer' } } };
    expect(await ask(model, { schema })).toMatchObject({ text: '{"total": 1250}', usage: { inputTokens: 20 } });
    expect(mock.requests.map(({ raw }) => /"json_schema"|"responseSchema"/.test(raw))).toEqual([true, false]);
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
  ['begins again', `${OPENING} the total is 99.`, '99.'],
])('the parts are joined when the model %s', async (_how, more, total) => {
  const { ask, host } = await everyProvider([cut(`${OPENING} the total is 12`), more], { gateway: true });
  const shown: string[] = [];
  host.events.subscribe((event) => event.kind === 'text' && shown.push(event.text));
  expect((await ask('local/mock')).text).toBe(`${OPENING} the total is ${total}`);
  expect(shown.at(-1)).toBe(`${OPENING} the total is ${total}`);
});

test.each([
  ['gives no overlap', ['5 euros.'], 2],
  ['adds nothing', [cut('The total is 12')], 2],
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

test("a model in Anthropic's format that is no Claude gets a generous limit, unless it refuses that", async () => {
  const message = 'Invalid max_tokens value, the valid range of max_tokens is [1, 8192]';
  const rules = [
    ({ model, body }) => (model === 'small' && body.max_tokens > 8192 ? { status: 400, message } : undefined),
  ];
  const { ask, mock } = await everyProvider(() => 'Hi', { rules, gateway: true });
  for (const model of ['claude-next-9', 'large', 'small']) await ask(`anthropic/${model}`);
  expect(mock.requests.map(({ body }) => body.max_tokens)).toEqual([128_000, 32_000, 32_000, 8192]);
});
