import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { ask, serve } from '#test/asking';
import { testHost } from '#test/host';

const tools = [{ name: 'look', description: 'Looks', parameters: {} }];

/** llama.cpp with a template that has no place for tools. An `older` one adds them to the prompt itself. */
async function toolless({ older = false } = {}) {
  const origin = await serve(async (request, response) => {
    const send = (body: object) => response.end(JSON.stringify(body));
    if (request.method === 'GET') return send({ chat_template_caps: { supports_tools: false } });
    const body = (await json(request)) as { messages: object[] };
    if (request.url === '/apply-template') return send({ prompt: JSON.stringify(older ? body : body.messages) });
    return response.end('data: {"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]}\n\n');
  });
  return testHost({ env: { REPERTOIRE_LOCAL_URL: `${origin}/v1`, REPERTOIRE_MODEL: 'local/tiny' } });
}

test('a request is refused when llama.cpp would drop its tools, and only then', async () => {
  const host = await toolless();
  await expect(ask(host, { tools })).rejects.toMatchObject({
    code: 'model_rejected',
    message: expect.stringContaining('--chat-template-file'),
  });
  expect((await ask(host)).text).toBe('Hi');
  expect((await ask(await toolless({ older: true }), { tools })).text).toBe('Hi');
});

test('the chat then answers without tools, and says so', async () => {
  const { chats } = await toolless();
  const { id } = await chats.create();
  await chats.send({ id, text: 'Hello' });
  await expect
    .poll(async () => (await chats.show({ id })).messages[1])
    .toMatchObject({ text: 'Hi', withoutTools: true, streaming: false });
});
