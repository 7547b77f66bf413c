import { expect, test } from 'vitest';
import { ask } from '#test/asking';
import { testHost } from '#test/host';
import { startMockOllama } from '#test/mock-provider/ollama';
import { toNativeRequest } from './request';

const says = (content: string) => [{ message: { content } }];
const words = (count: number) => ({ messages: [{ role: 'user' as const, content: 'a '.repeat(count).trim() }] });

async function connected(...setup: Parameters<typeof startMockOllama>) {
  const ollama = await startMockOllama(...setup);
  const host = testHost();
  await host.models.connect({ provider: 'ollama', baseUrl: ollama.url });
  return { ollama, host };
}

test('the context grows for a long request, and stays', async () => {
  const { ollama, host } = await connected([says('One'), says('Two'), says('Three')]);
  expect((await ask(host)).text).toBe('One');
  expect(await ask(host, words(6000))).toMatchObject({ text: 'Two', usage: { inputTokens: 6000 } });
  await ask(host);
  expect(ollama.loads).toEqual([4096, 16_384]);
});

test('a larger context that Ollama is set to is kept', async () => {
  const { ollama, host } = await connected([says('Fits')], { setTo: 65_536 });
  expect((await ask(host, words(40_000))).usage?.inputTokens).toBe(40_000);
  expect(ollama.loads).toEqual([65_536]);
});

test.each([
  [{}, 32_768],
  [{ most: 8192 }, 8192],
  [{ memoryFor: 4096 }, 4096],
])('with %j, what does not fit in %i tokens is refused and not cut', async (setup, contextTokens) => {
  const { ollama, host } = await connected([says('Cut')], setup);
  await expect(ask(host, words(40_000))).rejects.toMatchObject({ code: 'model_context', data: { contextTokens } });
  expect(ollama.chats).toHaveLength(1);
});

test('Ollama is recognized as a custom server too', async () => {
  const ollama = await startMockOllama([says('Cut')]);
  const host = testHost({ env: { REPERTOIRE_LOCAL_URL: ollama.url } });
  await expect(ask(host, words(40_000))).rejects.toMatchObject({ code: 'model_context' });
  await expect(ask(host, { model: 'other' })).rejects.toMatchObject({ code: 'model_not_found' });
});

test("and at the address that is given as OpenAI's", async () => {
  const ollama = await startMockOllama([says('Cut')]);
  const env = { OPENAI_BASE_URL: ollama.url, OPENAI_API_KEY: 'ollama', REPERTOIRE_MODEL: 'openai/tiny' };
  await expect(ask(testHost({ env }), words(40_000))).rejects.toMatchObject({ code: 'model_context' });
});

test('a reply that fills the context is continued, apart from its thinking', async () => {
  const cut = { message: { content: 'It is 12' }, done: true, done_reason: 'length' };
  const { host } = await connected([[{ message: { thinking: 'Hm.' } }, cut], says('It is 125.')]);
  expect(await ask(host)).toMatchObject({ text: 'It is 125.', reasoning: 'Hm.' });
});

test('tool calls go both ways with their exact numbers, and thinking is no part of the answer', async () => {
  const call = { name: 'look', arguments: { id: 2n ** 60n + 1n } };
  const calling = [
    { message: { thinking: 'Hm.' } },
    { message: { tool_calls: [{ function: call }, { function: call }] } },
  ];
  const { ollama, host } = await connected([calling, says('Found')]);
  const tools = [{ name: 'look', description: 'Looks', parameters: {} }];
  const reply = await ask(host, { tools, effort: 'minimal' });
  expect(reply).toMatchObject({ text: '', toolCalls: [call, call] });

  const messages = [
    { role: 'user' as const, content: 'Look' },
    { role: 'assistant' as const, text: '', toolCalls: [{ ...call, id: 'c1' }], echo: reply.echo },
    { role: 'tool' as const, results: [{ id: 'c1', name: 'look', text: 'Here' }] },
  ];
  expect((await ask(host, { tools, messages })).text).toBe('Found');
  expect(ollama.chats[0]?.body).toMatchObject({ think: 'low', shift: false, tools: [{ function: { name: 'look' } }] });
  expect(ollama.chats[1]?.raw).toContain('"arguments":{"id":1152921504606846977}');
  expect(ollama.chats[1]?.body).toMatchObject({
    messages: [{}, { thinking: 'Hm.' }, { content: 'Here', tool_name: 'look' }],
  });
});

test('an error in the middle of a reply is not taken for its end', async () => {
  const { host } = await connected([[...says('Half'), { error: 'the runner stopped' }], says('Whole')]);
  expect((await ask(host)).text).toBe('Whole');
});

test('images and schemas go where Ollama reads them', () => {
  const content = [{ text: 'What?' }, { image_url: { url: 'data:image/png;base64,AAAA' } }];
  const response_format = { json_schema: { schema: { type: 'object' } } };
  expect(toNativeRequest({ model: 'tiny', messages: [{ role: 'user', content }], response_format })).toMatchObject({
    messages: [{ content: 'What?', images: ['AAAA'] }],
    format: { type: 'object' },
  });
});
