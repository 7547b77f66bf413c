import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agent, llm, type ModelReply } from '#shared/agents/index';
import type { JsonObject } from '#shared/json';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { FOREVER, MOCK_KEY } from '#test/mock-provider';
import { hostWithModel } from '#test/mock-provider-fixture';
import type { Host } from '../host';
import type { ToolScope } from '../tools/tool';

const AT_ONCE = { 'retry-after': '0' };
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

type Options = Partial<ToolScope> & { signal?: AbortSignal };

async function ask(
  host: Host,
  args: JsonObject = {},
  { signal = new AbortController().signal, ...scope }: Options = {},
) {
  const call = await host.models.tool.prepare(
    { messages: [{ role: 'user', content: 'Hello' }], ...args },
    {
      runId: 'run',
      workdir: '/',
      ceiling: ['model'],
      profile: null,
      useDefaultModel: false,
      unconfined: false,
      isGranted: () => true,
      ...scope,
    },
  );
  const outcome = await call.run({ signal, idempotencyKey: 'key' });
  return { ...outcome, value: outcome.value as ModelReply };
}

const effects = (host: Host) => ({
  effect: async (_place: unknown, { args }: { args: JsonObject }) => (await ask(host, args)).value,
});

const failure = (code: string, message: string | RegExp = '') => ({ code, message: expect.stringMatching(message) });

describe.each(['openai', 'anthropic', 'google', 'local'] as const)('%s', (provider) => {
  test('streams a reply, and tells its usage and what handled it', async () => {
    const { host, mock } = await hostWithModel([{ text: '今日は good', usage: { input: 1000, output: 100 } }], {
      provider,
    });
    const texts: string[] = [];
    host.events.subscribe((event) => event.kind === 'text' && event.id === 'run' && texts.push(event.text));

    const { value, usage, binding } = await ask(host, { system: 'Be brief.', temperature: 0.25 });

    expect(texts).toEqual(['', '今日は ', '今日は good']);
    expect(value).toMatchObject({ text: '今日は good', model: mock.env(provider).REPERTOIRE_MODEL });
    const costUsd = { openai: 0.0035, anthropic: 0.0045, google: 0.00055, local: null }[provider];
    expect(usage).toEqual({ inputTokens: 1000, outputTokens: 100, costUsd: costUsd && expect.closeTo(costUsd, 8) });
    expect(binding).toMatchObject({ provider, model: mock.requests[0]?.model });
    expect(mock.requests[0]?.raw).toContain('Be brief.');
    expect(mock.requests[0]?.raw).toContain('"temperature":0.25');
  });

  test('carries tool calls and their results, under a name that the provider takes', async () => {
    const { host, mock } = await hostWithModel([], { provider });
    const offered = () => /"name":"([^"]*git_status[^"]*)"/.exec(mock.requests[0]?.raw ?? '')?.[1] ?? '';
    mock.reply(() => ({ toolCalls: [{ name: offered(), arguments: { path: 'docs' } }] }), 'Clean.');
    const tool = {
      name: 'git.status',
      description: 'Status',
      parameters: { type: 'object', properties: { path: { type: 'string' } } },
      call: async (_place: unknown, { path }: JsonObject) => `nothing changed in ${path}`,
    };

    expect(await agent(effects(host), { key: 'a' }, { prompt: 'Look', tools: [tool] })).toBe('Clean.');
    expect(mock.requests[1]?.raw).toContain('nothing changed in docs');
    expect(mock.requests[1]?.raw).not.toContain('git.status');
    if (provider === 'google') expect(mock.requests[1]?.raw).toContain('"thoughtSignature":"signature-1"');
  });

  test('holds the model to a schema, and repairs one bad reply', async () => {
    const { host, mock } = await hostWithModel(['Five, I think', '{"count": 5}'], { provider });
    const schema = { type: 'object', properties: { count: { type: 'integer' } }, required: ['count'] };
    expect(await llm(effects(host), { key: 'a' }, { prompt: 'Count', schema })).toEqual({ count: 5 });
    expect(mock.requests[0]?.raw).toMatch(/"json_schema"|"response(Json)?Schema"/);
  });

  test('sends an image from the working folder', async () => {
    const { host, mock } = await hostWithModel(['A dot'], { provider });
    const workdir = tempFolder({ '点 1.PNG': Buffer.from(PIXEL, 'base64') });
    const messages = [{ role: 'user', content: [{ type: 'image', path: '点 1.PNG' }] }];
    await ask(host, { messages }, { workdir, ceiling: ['read', 'model'] });
    expect(mock.requests[0]?.raw).toContain(PIXEL);
  });

  test('does without an effort that the model refuses, and records that', async () => {
    const { host, mock } = await hostWithModel([{ status: 400, message: 'Unsupported: effort' }, 'Hi'], { provider });
    const { binding } = await ask(host, { effort: 'medium' });
    expect(mock.requests.map(({ raw }) => raw.includes('"medium"'))).toEqual([true, false]);
    expect(binding).toMatchObject({ unsupported: ['effort'] });
  });

  test.each([
    [{ status: 401 }, 'model_auth', /did not accept the API key. Check \w+_KEY/],
    [{ status: 404 }, 'model_not_found', /has no model named/],
    [{ status: 400, message: 'prompt is too long' }, 'model_context', /Send less/],
    [{ status: 400, message: 'Bad tool list' }, 'model_rejected', /HTTP 400: Bad tool list/],
    [{ status: 429, code: 'insufficient_quota' }, 'model_quota', /out of credit/],
    [{ status: 429, headers: { 'retry-after': '3600' } }, 'model_rate_limit', /Try again in 3600 s/],
    [{ finish: 'filtered' as const }, 'model_refused', /Reword/],
  ])('does not retry %j, and says what to do', async (fault, code, message) => {
    const { host, mock } = await hostWithModel([fault, 'Too late'], { provider });
    await expect(ask(host)).rejects.toMatchObject(failure(code, message));
    expect(mock.requests).toHaveLength(1);
  });

  test('tries a broken provider three times', async () => {
    const broken = { status: 500, headers: AT_ONCE };
    const script = [broken, broken, 'Here', broken, broken, broken];
    const { host, mock } = await hostWithModel(script, { provider });
    expect((await ask(host)).value.text).toBe('Here');
    await expect(ask(host)).rejects.toMatchObject(failure('model_unavailable', /HTTP 500/));
    expect(mock.requests).toHaveLength(6);
  });

  test.each(['broken', 'closed'] as const)('never takes half a reply from a %s stream', async (cut) => {
    const { host } = await hostWithModel([{ text: 'Half of', cut }, 'The whole'], { provider });
    expect((await ask(host)).value.text).toBe('The whole');
  });

  test('hangs up when aborted', async () => {
    const { host, mock } = await hostWithModel([{ text: 'Once', hold: FOREVER }], { provider });
    const controller = new AbortController();
    host.events.subscribe((event) => event.kind === 'text' && event.text && controller.abort());
    await expect(ask(host, {}, { signal: controller.signal })).rejects.toMatchObject(failure('cancelled'));
    await mock.requests[0]?.closed;
    expect((await host.models.settings()).unpricedRequests).toBe(1);
  });

  test('times out', async () => {
    const { host } = await hostWithModel([{ hold: FOREVER }], { provider });
    await expect(ask(host, { timeoutMs: 100 })).rejects.toMatchObject(failure('timeout', /within 0.1 s/));
  });
});

test('a retry leaves the text that broke off in view, and makes the cost unknown', async () => {
  const { host } = await hostWithModel([{ text: 'Half of', cut: 'closed' }, 'The whole'], { provider: 'openai' });
  const texts: string[] = [];
  host.events.subscribe((event) => event.kind === 'text' && texts.push(event.text));
  expect((await ask(host)).usage).toEqual({
    inputTokens: 10,
    outputTokens: 5,
    costUsd: null,
    knownCostUsd: expect.closeTo(0.000075, 9),
  });
  expect(texts.at(-1)).toMatch(/^Half of.*broke off.*The whole$/s);
  expect(texts.slice(1).every((text) => text.startsWith('Half'))).toBe(true);
});

test('waits as long as Retry-After says', async () => {
  const times: number[] = [];
  const { host } = await hostWithModel(() =>
    times.push(performance.now()) === 1 ? { status: 429, headers: { 'retry-after': '1' } } : 'Now',
  );
  await ask(host);
  expect((times[1] ?? 0) - (times[0] ?? 0)).toBeGreaterThan(990);
});

test('gives broken tool arguments back to the model', async () => {
  const { host, mock } = await hostWithModel([{ toolCalls: [{ name: 'look', arguments: '{"a": ' }] }, 'Sorry']);
  const tool = { name: 'look', description: '', parameters: {}, call: async () => 'called' };
  expect(await agent(effects(host), { key: 'a' }, { prompt: 'Go', tools: [tool] })).toBe('Sorry');
  expect(mock.requests[1]?.raw).toContain('must be one JSON object');
});

test('keeps a key out of an error that repeats it', async () => {
  const { host } = await hostWithModel([{ status: 401, message: `Bad key ${MOCK_KEY}` }], { provider: 'openai' });
  await expect(ask(host)).rejects.toMatchObject(failure('model_auth', /Bad key \[key\]/));
});

test('the digests follow the prompt and the tools', async () => {
  const { host } = await hostWithModel(() => 'Hi');
  const { binding } = await ask(host);
  const tools = [{ name: 'look', description: '', parameters: {} }];
  const differing = async (args: JsonObject) =>
    Object.entries((await ask(host, args)).binding ?? {}).flatMap(([key, value]) =>
      binding?.[key] === value ? [] : key,
    );
  expect(await differing({})).toEqual([]);
  expect(await differing({ system: 'Other' })).toEqual(['promptDigest']);
  expect(await differing({ tools })).toEqual(['toolsetDigest']);
});

test.each<[JsonObject, RegExp]>([
  [{ effort: 'huge' }, /effort/],
  [{ messages: [{ role: 'user', content: ' ' }] }, /empty/],
  [{ baseUrl: 'elsewhere' }, /baseUrl/],
])('refuses the arguments %j', async (args, message) => {
  await expect(ask(testHost(), args)).rejects.toMatchObject(failure('invalid_arguments', message));
});

test('an image needs the read ability, and must lie in the working folder', async () => {
  const { host, mock } = await hostWithModel();
  const outside = join(tempFolder({ 'a.png': 'x' }), 'a.png');
  const workdir = tempFolder({ 'a.png': 'x', 'notes.txt': 'x' });
  symlinkSync(outside, join(workdir, 'link.png'));
  const send = (path: string, ceiling: ToolScope['ceiling'] = ['read', 'model']) =>
    ask(host, { messages: [{ role: 'user', content: [{ type: 'image', path }] }] }, { workdir, ceiling });

  await expect(send('a.png', ['model'])).rejects.toThrow(/needs the read ability/);
  await expect(send(outside)).rejects.toMatchObject(failure('outside_workdir'));
  await expect(send('link.png')).rejects.toMatchObject(failure('outside_workdir'));
  await expect(send('notes.txt')).rejects.toMatchObject(failure('invalid_image'));
  await expect(send('gone.png')).rejects.toMatchObject(failure('not_found'));
  expect(mock.requests).toEqual([]);
});

describe('naming a model', () => {
  test.each<[JsonObject, string]>([
    [{ model: 'gemini-2.5-pro' }, 'google/gemini-2.5-pro'],
    [{ provider: 'gemini', model: 'tuned' }, 'google/tuned'],
    [{ model: 'google/gemini-2.5-pro' }, 'google/gemini-2.5-pro'],
    [{ model: 'meta/llama' }, 'local/meta/llama'],
    [{ provider: 'local' }, 'local/mock'],
  ])('%j reaches %s', async (args, model) => {
    const { host } = await hostWithModel(['Hi'], { env: { GEMINI_API_KEY: MOCK_KEY } });
    expect((await ask(host, args)).value.model).toBe(model);
  });

  test('the default stands in for an unconnected one only with consent', async () => {
    const { host, mock } = await hostWithModel(['Hi']);
    await expect(ask(host, { model: 'gpt-4o' })).rejects.toMatchObject(
      failure('no_provider', /gpt-4o.*OPENAI_API_KEY/),
    );
    expect(mock.requests).toEqual([]);
    const { binding } = await ask(host, { model: 'gpt-4o' }, { useDefaultModel: true });
    expect(binding).toMatchObject({ provider: 'local', model: 'mock', insteadOf: 'gpt-4o' });
  });

  test("with no default, a server's first model is used", async () => {
    const { host } = await hostWithModel(['Hi'], { env: { REPERTOIRE_MODEL: '' } });
    expect((await ask(host)).value.model).toBe('local/mock');
  });
});

describe('the monthly limit', () => {
  test('stops requests once it is reached, in every process and after a restart', async () => {
    const costly = { text: 'Hi', usage: { input: 100_000, output: 0 } };
    const { host, mock } = await hostWithModel(() => costly, { provider: 'openai' });
    await host.models.setLimit({ monthlyLimitUsd: 0.4 });
    await ask(host);
    await ask(host);

    const other = testHost({ home: host.home, env: mock.env('openai') });
    await expect(ask(other)).rejects.toMatchObject(failure('spending_limit', /\$0.40 is reached \(\$0.50 spent\)/));
    expect(mock.requests).toHaveLength(2);
    await host.models.setLimit({ monthlyLimitUsd: null });
    expect((await ask(other)).value.text).toBe('Hi');
  });

  test('does not stop a model that never counts toward it', async () => {
    const { host } = await hostWithModel(() => 'Hi', { env: { OPENAI_API_KEY: MOCK_KEY } });
    await host.models.setLimit({ monthlyLimitUsd: 0 });
    await expect(ask(host, { model: 'gpt-4o' })).rejects.toMatchObject(failure('spending_limit'));
    for (const model of ['local/mock', 'openai/unheard-of']) expect((await ask(host, { model })).value.text).toBe('Hi');
  });

  test('an unknown price is unknown, not zero', async () => {
    const { host } = await hostWithModel(['Hi'], { provider: 'openai' });
    expect((await ask(host, { model: 'openai/unheard-of' })).usage?.costUsd).toBeNull();
    expect(await host.models.settings()).toMatchObject({ spentThisMonthUsd: 0, unpricedRequests: 1 });
  });
});
