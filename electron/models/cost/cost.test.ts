import { describe, expect, test } from 'vitest';
import type { ModelMessage } from '#shared/agents/request';
import { addUsage, NO_USAGE } from '#shared/agents/usage';
import { ask } from '#test/asking';
import { runCli } from '#test/cli';
import type { MockRequest } from '#test/mock-provider';
import { promptBlocks } from '#test/mock-provider/rules/caching';
import { hostWithModel } from '#test/mock-provider-fixture';

const tools = [{ name: 'look', description: 'Looks', parameters: {} }];
const user = (content: string): ModelMessage => ({ role: 'user', content });
const answer: ModelMessage = { role: 'assistant', text: 'Answer' };

function round(...results: string[]): ModelMessage[] {
  const calls = results.map((text, index) => ({ id: `c${index}_${results.length}`, name: 'look', text }));
  return [
    {
      role: 'assistant',
      text: '',
      toolCalls: calls.map(({ id, name }) => ({ id, name, arguments: { n: 2n ** 60n + 1n } })),
    },
    { role: 'tool', results: calls },
  ];
}

const breakpoints = (request: MockRequest) =>
  promptBlocks(request).flatMap((block) => (block.cache_control ? (block.text ?? Object(block).content) : []));

describe.each(['anthropic', 'openrouter'] as const)('Claude at %s', (provider) => {
  test('caches a loop of tools and a conversation, each request from where the last one ended', async () => {
    const { host, mock } = await hostWithModel(() => 'Hi', { provider });
    const first = [user('Task'), ...round('One')];
    for (const messages of [[user('Task')], first, [...first, ...round('Two', 'Three')]]) {
      await ask(host, { system: 'Rules', tools, messages });
    }
    await ask(host, { messages: [user('A'), answer, user('B'), answer, user('C')] });
    expect(mock.requests.map(breakpoints)).toEqual([
      ['Rules', 'Task'],
      ['Rules', 'Task', 'One'],
      ['Rules', 'One', 'Three'],
      ['B', 'C'],
    ]);
    expect(mock.requests[1]?.raw).toContain('1152921504606846977');
    expect((await ask(host, { tools, messages: [user('Task'), ...round('')] })).text).toBe('Hi');
  });

  test('pays for no cache that nothing will read', async () => {
    const { host, mock } = await hostWithModel(() => 'Hi', { provider });
    await ask(host, { system: 'Rules' });
    await ask(host, { messages: [user('Question'), answer, user('That was not JSON')] });
    expect(mock.requests.map(breakpoints)).toEqual([[], []]);
  });
});

test("OpenRouter's other models get no breakpoints", async () => {
  const { host, mock } = await hostWithModel(['Hi'], { provider: 'openrouter' });
  await ask(host, { tools, model: 'openrouter/openai/gpt-4o' });
  expect(mock.requests.map(breakpoints)).toEqual([[]]);
});

const USED = { input: 100_000, output: 1000, cached: 80_000 };

test.each([
  ['openai', {}, 0.05 + 0.1 + 0.01],
  ['google', {}, 0.006 + 0.0024 + 0.0025],
  ['anthropic', { written: 10_000 }, 0.03 + 0.024 + 0.0375 + 0.015],
  ['openrouter', { written: 10_000 }, 0.03 + 0.024 + 0.0375 + 0.015],
  ['openrouter', { extra: { cost: 0.5, is_byok: false, cost_details: { upstream_inference_cost: 0.5 } } }, 0.5],
  ['openrouter', { extra: { cost: 0.025, is_byok: true, cost_details: { upstream_inference_cost: 0.5 } } }, 0.525],
] as const)('cached tokens at %s with %j are counted and priced', async (provider, more, cost) => {
  const { host } = await hostWithModel([{ text: 'Hi', usage: { ...USED, ...more } }], { provider });
  const { usage } = await ask(host);
  expect(usage).toEqual({
    inputTokens: 100_000,
    outputTokens: 1000,
    cachedTokens: 80_000,
    cacheWriteTokens: 'written' in more ? more.written : undefined,
    costUsd: expect.closeTo(cost, 8),
  });
  expect(addUsage(addUsage(NO_USAGE, usage), usage).cachedTokens).toBe(160_000);
});

test('the limit stops a model at OpenRouter that the table lacks, unless it is free', async () => {
  const { host } = await hostWithModel(['Hi'], { provider: 'openrouter' });
  await host.models.setLimit({ monthlyLimitUsd: 0 });
  await expect(ask(host, { model: 'openrouter/new/model' })).rejects.toMatchObject({ code: 'spending_limit' });
  expect((await ask(host, { model: 'openrouter/new/model:free' })).text).toBe('Hi');
});

describe('a given price', () => {
  test('counts toward the limit, until it is taken back', async () => {
    const usage = { input: 100_000, output: 1000, extra: { prompt_cache_hit_tokens: 80_000 } };
    const { host } = await hostWithModel(() => ({ text: 'Hi', usage }));
    await host.models.setLimit({ monthlyLimitUsd: 0.03 });
    await host.models.setPrice({ model: 'local/*', input: 1, output: 10, cached: 0.1 });

    expect((await ask(host)).usage?.costUsd).toBeCloseTo(0.02 + 0.008 + 0.01, 8);
    await expect(ask(host)).rejects.toMatchObject({ code: 'spending_limit' });
    await host.models.removePrice({ model: 'local/*' });
    expect((await ask(host)).usage?.costUsd).toBeNull();
  });

  test('beats the list price for one model, and not for all', async () => {
    const usage = { input: 1_000_000, output: 0 };
    const { host } = await hostWithModel(() => ({ text: 'Hi', usage }), { provider: 'openai' });
    await host.models.setPrice({ model: 'openai/*', input: 7, output: 0 });
    await host.models.setPrice({ model: 'openai/gpt-4o-mini', input: 0, output: 0 });
    const costOf = async (name: string) => (await ask(host, { model: `openai/${name}` })).usage?.costUsd;
    expect([await costOf('gpt-4o'), await costOf('gpt-4o-mini'), await costOf('unheard-of')]).toEqual([2.5, 0, 7]);
  });

  test('is given on the command line, which refuses what is no price', async () => {
    const { host } = await hostWithModel();
    const prices = (line: string) => runCli(['settings', 'prices', ...line.split(' ')], { home: host.home });
    expect((await prices('set gemini/new --input 0.075 --output 0 --cache-write 2')).stdout).toMatch(
      /google\/new +\$0.075 in · \$0.00 out · \$2.00 cache write/,
    );
    expect(await prices('set local/a --input 1,5 --output 1')).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining('--input'),
    });
    await expect(host.models.setPrice({ model: 'qwen', input: 1, output: 1 })).rejects.toThrow(
      /must be provider\/name/,
    );
    await expect(host.models.removePrice({ model: 'local/a' })).rejects.toThrow(/No price was given/);
  });
});
