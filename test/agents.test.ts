// Agents and the chat against a provider and an MCP server. `shared/agents` has the finer cases.
import { expect, onTestFinished, test, vi } from 'vitest';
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

test('a long chat goes on from a summary, which is not shown and not made anew for each message', async () => {
  const { host, mock } = await hostWith((it) => (isSummary(it) ? 'The gist.' : 'I see.'), [contextWindow(3_000)]);
  const { id } = await host.chats.create();
  const shown = async () => (await host.chats.show({ id })).messages;
  for (let number = 1; number <= 16; number++) {
    const text = `Part ${number}: ${'and so on, '.repeat(90)}`;
    await host.chats.send({ id, text });
    await vi.waitFor(async () => expect((await shown()).at(-1)).toMatchObject({ streaming: false }), {
      interval: 5,
      timeout: 20_000,
    });
    expect(mock.requests.at(-1)?.raw).toContain(text);
  }
  const replies = (await shown()).flatMap((message) => (message.kind === 'assistant' ? message.text : []));
  expect(replies).toEqual(Array(16).fill('I see.'));
  expect(mock.requests.at(-1)?.raw).toContain('The gist.');
  expect(mock.requests.filter((request) => !isSummary(request))).toHaveLength(17);
  expect(mock.requests.filter(isSummary).length).toBeLessThanOrEqual(4);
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
