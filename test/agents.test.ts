// Agents and the chat against a provider and an MCP server. `shared/agents` has the finer cases.
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Host } from '#host/host';
import { packageReply } from './author';
import { tempFolder } from './files';
import { testHost } from './host';
import { PIXEL } from './mcp-server.mjs';
import { startWarehouse } from './mcp-warehouse';
import { type MockedProvider, type MockRequest, type Rule, startMockProvider } from './mock-provider';
import { contextWindow } from './mock-provider/rules/context';
import { oaf, python } from './programs';
import { runOf, settle, timeline } from './runs';

const calling = (name: string, args: object | string = {}) => ({ toolCalls: [{ name, arguments: args }] });
const isSummary = ({ raw }: MockRequest) => raw.includes('Summarize all of this');

async function hostWith(script: Parameters<typeof startMockProvider>[0], rules: Rule[], provider?: MockedProvider) {
  const mock = await startMockProvider(script, { rules });
  onTestFinished(mock.close);
  return { mock, host: testHost({ env: mock.env(provider) }) };
}

test.each(['openai', 'anthropic', 'google'] as const)('an agent goes on when %s finds it too long', async (name) => {
  const reading = calling('read', { file_path: 'big.txt', limit: '9000' });
  const { host, mock } = await hostWith([reading, reading, 'Read.'], [contextWindow(8_000)], name);
  const workdir = tempFolder({ 'big.txt': 'Sixteen letters.\n'.repeat(2_500) });
  expect(await runOf(host, oaf('reader', ['read']), { workdir })).toMatchObject({ output: { reply: 'Read.' } });
  expect(mock.requests.at(-1)?.raw).toMatch(/characters were cut here.*2500\\tSixteen/);
});

test('an agent finds one of 132 tools, and consent shows its sloppy arguments as they will be sent', async () => {
  const sloppy = '{"item": "9007199254740993", "urgent": "true", "code": "007", "tags": "red", "note": null}';
  const script = [
    calling('search_tools', { query: 'order an item' }),
    calling('mcp__warehouse__order', sloppy),
    'Done',
  ];
  const { host, mock } = await hostWith(script, []);
  const { server, calls } = await startWarehouse();
  await host.tools.addServer({ server, secrets: {} });

  const { id, waits } = await runOf(host, python('buyer', 'return agent("Buy it.")'));
  const shown = '{ "item": 9007199254740993, "urgent": true, "code": "007", "tags": [ "red" ] }';
  expect(waits.map((wait) => wait.kind === 'consent' && wait.preview.text.replace(/\s+/g, ' '))).toEqual([shown]);
  expect((await settle(host, host.runs.consent({ id, decision: 'once' }))).output).toBe('Done');
  const meant = { item: 9007199254740993n, urgent: true, code: '007', tags: ['red'] };
  expect(calls).toEqual([{ name: 'order', arguments: meant }]);
  expect(mock.requests.map(({ body }) => body.tools.length < 30)).toEqual([true, true, true]);
  expect(mock.requests[2].raw).toContain('The order is done.');
});

test.each([
  ['sees', [], PIXEL],
  ['is told of', [{ status: 500, message: 'image input is not supported - hint: provide the mmproj' }], 'left out'],
])("a model %s a tool's image", async (_how, [refusal], told) => {
  const script = [calling('mcp__warehouse__photo', ''), 'Seen.'];
  const { host, mock } = await hostWith(script, [({ raw }) => (raw.includes(PIXEL) ? refusal : undefined)]);
  await host.tools.addServer({ server: (await startWarehouse()).server, secrets: {} });
  const run = await runOf(host, oaf('looker', ['mcp__warehouse__photo']), { allow: ['network'] });
  expect(run.output).toMatchObject({ reply: 'Seen.' });
  expect(mock.requests.at(-1)?.raw).toContain(told);
});

async function say({ chats }: Host, id: string, text: string) {
  await chats.send({ id, text });
  return vi.waitFor(
    async () => {
      const reply = (await chats.show({ id })).messages.at(-1);
      expect(reply).toMatchObject({ streaming: false });
      return reply;
    },
    { interval: 5, timeout: 20_000 },
  );
}

test('a long chat goes on from a summary, which its reply keeps, and which outlasts a restart', async () => {
  const { host, mock } = await hostWith((it) => (isSummary(it) ? 'The gist.' : 'I see.'), [contextWindow(3_000)]);
  const { id } = await host.chats.create();
  const replies = [];
  while (!replies.at(-1)?.summary) {
    const text = `Part ${replies.length + 1}: ${'and so on, '.repeat(90)}`;
    replies.push(await say(host, id, text));
    expect(mock.requests.at(-1)?.raw).toContain(text);
    expect(replies.length).toBeLessThan(16);
  }
  expect(replies.filter(({ withoutStart }) => withoutStart)).toMatchObject([
    { text: 'I see.', summary: { text: 'The gist.' } },
  ]);

  await host.close();
  const before = mock.requests.length;
  const reply = await say(testHost({ home: host.home, env: mock.env() }), id, 'And now?');
  expect([reply.withoutStart, reply.summary]).toEqual([true, undefined]);
  expect(mock.requests.slice(before).map(({ raw }) => raw)).toEqual([expect.stringContaining('The gist.')]);
  expect(mock.requests.at(-1)?.raw).not.toContain('Part 1:');
});

test('a reply says when the chat has grown past what any model is sent', async () => {
  const { host } = await hostWith(() => 'I see.', []);
  const { id } = await host.chats.create();
  expect(await say(host, id, 'Long. '.repeat(11_000))).not.toHaveProperty('withoutStart');
  expect(await say(host, id, 'And now?')).toMatchObject({ withoutStart: true });
});

test('the author agent repairs a draft that is too long to send back', async () => {
  const drafts = ['No package. '.repeat(2_000), packageReply('shout')];
  const { host, mock } = await hostWith(
    (it) => (isSummary(it) ? 'Prose.' : String(drafts.shift())),
    [contextWindow(4_096)],
  );
  const run = await settle(host, host.author.start({ action: 'create', task: 'Shout a text' }));
  expect(run.output).toMatchObject({ workflow_id: 'shout' });
  expect(await timeline(host, run)).toContain('Replace 1 message with the summary completed');
  expect(mock.requests.at(-1)?.raw).toMatch(/Shout a text.*Prose\..*Mend the cause/);
});
