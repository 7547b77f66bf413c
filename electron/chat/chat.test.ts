import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, test, vi } from 'vitest';
import { template } from '#shared/formats/oaf/template';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { FOREVER, type MockReply } from '#test/mock-provider';
import { hostWithModel } from '#test/mock-provider-fixture';
import type { Host } from '../host';
import { MIGRATIONS } from '../store/migrations';

const PROGRAM = { name: 'shorten' };
const PATIENCE = { timeout: 20_000, interval: 10 };

async function chatWithProgram(script: MockReply[]) {
  const { host, mock } = await hostWithModel(script);
  await host.sources.bindFolder({ path: tempFolder(Object.fromEntries(template(PROGRAM.name).files)) });
  const { programs } = await host.catalog.list();
  await host.sources.authorize({
    programIds: programs.filter(({ name }) => name === PROGRAM.name).map(({ id }) => id),
  });
  return { host, mock, id: (await host.chats.create()).id };
}

const messagesOf = async (host: Host, id: string) => (await host.chats.show({ id })).messages;

async function say(host: Host, id: string, text: string) {
  await host.chats.send({ id, text });
  return vi.waitFor(async () => {
    const messages = await messagesOf(host, id);
    expect(messages).not.toContainEqual(expect.objectContaining({ streaming: true }));
    return messages;
  }, PATIENCE);
}

/** A chat whose reply has begun and will never end by itself. */
async function midReply() {
  const { host, mock } = await hostWithModel([{ text: 'Once upon', hold: FOREVER }, 'The end.']);
  const { id } = await host.chats.create();
  await host.chats.send({ id, text: 'Tell a story' });
  await seeReply(host, id, { text: 'Once upon', streaming: true });
  return { host, mock, id };
}

const seeReply = (host: Host, id: string, reply: object) =>
  vi.waitFor(async () => expect((await messagesOf(host, id))[1]).toMatchObject(reply), PATIENCE);

describe('storage', () => {
  test('titles, drafts and half-filled forms survive a restart, whatever they hold', async () => {
    const host = testHost();
    const { id } = await host.chats.create();
    const form = await host.chats.openForm({ id, program: PROGRAM });
    await host.chats.saveForm({ id, messageId: form.id, values: { text: 'a\0b', limit: 0 }, workdir: '/a b' });
    await host.chats.saveDraft({ id, draft: "今日の\0'; --" });
    await host.close();
    expect(await testHost({ home: host.home }).chats.show({ id })).toMatchObject({
      title: 'shorten',
      draft: "今日の\0'; --",
      messages: [{ kind: 'form', values: { text: 'a\0b', limit: 0 }, workdir: '/a b' }],
    });
  });

  test('the first message names a chat, unless the user has', async () => {
    const host = testHost();
    const [first, second] = [await host.chats.create(), await host.chats.create()];
    await host.chats.rename({ id: second.id, title: 'Mine' });
    await say(host, second.id, 'Hello');
    await say(host, first.id, `\n ${'😀'.repeat(70)}\nMore`);
    expect((await host.chats.list({})).map(({ title }) => title)).toEqual([`${'😀'.repeat(60)}…`, 'Mine']);
  });

  test('search finds every word, in any case and script, and takes no wildcard', async () => {
    const host = testHost();
    const { id } = await host.chats.create();
    await say(host, (await host.chats.create()).id, 'Other');
    await host.chats.rename({ id, title: 'Übersicht' });
    await say(host, id, 'ПРИВЕТ, 今日の予定 is 50% done');
    const found = async (search: string) => (await host.chats.list({ search })).map((chat) => chat.id);
    for (const search of ['übersicht привет', '予定', '50%']) expect(await found(search)).toEqual([id]);
    for (const search of ['привет absent', '_', '"kind"']) expect(await found(search)).toEqual([]);
    expect(await found(' ')).toHaveLength(2);
  });

  test('search finds what a run produced, until the run is deleted', async () => {
    const { host, id } = await chatWithProgram(['Moved to "Friday"\nby csv_check.']);
    const form = await host.chats.openForm({ id, program: PROGRAM });
    const submission = { id, messageId: form.id, input: { text: 'Long' }, workdir: tempFolder() };
    const { runId } = await host.chats.submitForm(submission);
    await host.chats.list({ search: 'early' });
    await host.runs.settled(runId);
    for (const search of ['long "friday"', 'csv-check'])
      expect(await host.chats.list({ search })).toMatchObject([{ id }]);
    await host.runs.remove({ ids: [runId] });
    expect(await host.chats.list({ search: 'friday' })).toEqual([]);
  });

  test('a chat from before dashes were folded is found with either', async () => {
    const home = tempFolder();
    const old = new DatabaseSync(join(home, 'repertoire.db'));
    old.exec(`${MIGRATIONS.slice(0, 8).join('')} PRAGMA user_version = 8`);
    old.exec(`INSERT INTO chats VALUES ('old', '"to-do"', 'to-do', '""', 0)`);
    const message = JSON.stringify({ id: 'm', kind: 'user', text: 'csv-check' });
    old.prepare("INSERT INTO chat_messages VALUES (1, 'm', 'old', ?, 'csv-check', NULL)").run(message);
    old.close();
    const { chats } = testHost({ home });
    for (const search of ['to-do csv-check', 'to_do csv_check']) expect(await chats.list({ search })).toHaveLength(1);
  });

  test('a chat is listed only while it holds something', async () => {
    const { chats } = testHost();
    const { id } = await chats.create();
    const form = await chats.openForm({ id, program: PROGRAM, workdir: '/a b' });
    expect(form).toMatchObject({ workdir: '/a b' });
    await chats.dismissForm({ id, messageId: form.id });
    expect(await chats.list({})).toEqual([]);
    await chats.saveDraft({ id, draft: 'H' });
    expect(await chats.list({})).toHaveLength(1);
  });

  test('a removed chat takes its messages along, and a late save is harmless', async () => {
    const host = testHost();
    const { id } = await host.chats.create();
    const form = await host.chats.openForm({ id, program: PROGRAM });
    await host.chats.remove({ id });
    await host.chats.saveDraft({ id, draft: 'Late' });
    await host.chats.saveForm({ id, messageId: form.id, values: {} });
    await expect(host.chats.show({ id })).rejects.toMatchObject({ code: 'unknown_chat' });
    expect(await host.chats.list({ search: 'shorten' })).toEqual([]);
  });
});

describe('forms', () => {
  test('one form starts one run, however often and from wherever it is submitted', async () => {
    const { host, mock, id } = await chatWithProgram(['Short.']);
    const form = await host.chats.openForm({ id, program: PROGRAM });
    expect(await host.runs.list({})).toEqual([]);

    const other = testHost({ home: host.home, env: mock.env() });
    const submission = { id, messageId: form.id, input: { text: 'Long' }, workdir: tempFolder() };
    const answers = await Promise.all([host, host, other].map(({ chats }) => chats.submitForm(submission)));
    answers.push(await host.chats.submitForm({ ...submission, input: { text: 'Changed' } }));
    await host.chats.saveForm({ id, messageId: form.id, values: { text: 'Late' } });

    const runs = await host.runs.list({});
    expect(runs).toHaveLength(1);
    expect(answers).toEqual(Array(4).fill({ runId: runs[0]?.id }));
    expect(await messagesOf(host, id)).toMatchObject([{ runId: runs[0]?.id, values: { text: 'Long' } }]);
    await expect(host.chats.dismissForm({ id, messageId: form.id })).rejects.toMatchObject({ code: 'form_submitted' });
  });

  test('refused input starts nothing, and the form can be corrected', async () => {
    const { host, id } = await chatWithProgram(['Short.']);
    const form = await host.chats.openForm({ id, program: PROGRAM });
    const submit = (input: { text?: string }) =>
      host.chats.submitForm({ id, messageId: form.id, input, workdir: tempFolder() });
    await expect(submit({})).rejects.toMatchObject({ code: 'invalid_input' });
    expect(await host.runs.list({})).toEqual([]);
    expect(await host.runs.settled((await submit({ text: 'Long' })).runId)).toMatchObject({ status: 'completed' });
  });

  test('an edit changes its own field and no other', async () => {
    const host = testHost();
    const { id } = await host.chats.create();
    const messageId = (await host.chats.openForm({ id, program: PROGRAM, values: { a: 1, b: 2 } })).id;
    for (const edit of [{ field: 'c', value: 3 }, { workdir: '/a' }, { field: 'a' }]) {
      await host.chats.editForm({ id, messageId, edit });
    }
    const [{ values, workdir }] = await messagesOf(host, id);
    expect({ values, workdir }).toEqual({ values: { b: 2, c: 3 }, workdir: '/a' });
  });

  test('a dismissed form cannot be submitted', async () => {
    const { host, id } = await chatWithProgram([]);
    const form = { id, messageId: (await host.chats.openForm({ id, program: PROGRAM })).id };
    await host.chats.dismissForm(form);
    await expect(host.chats.submitForm({ ...form, input: {}, workdir: '' })).rejects.toMatchObject({
      code: 'unknown_form',
    });
  });
});

describe('the assistant', () => {
  test('streams its reply, clears the draft and remembers the conversation', async () => {
    const { host, mock } = await hostWithModel(['Hello, Ada.', 'Ada.']);
    const { id } = await host.chats.create();
    const streamed: unknown[] = [];
    host.events.subscribe((event) => event.kind === 'text' && streamed.push([event.id, event.text]));
    await host.chats.saveDraft({ id, draft: 'I am Ada' });

    const [, reply] = await say(host, id, 'I am Ada');
    expect(reply).toMatchObject({ text: 'Hello, Ada.', usage: { inputTokens: 10, outputTokens: 5, costUsd: null } });
    expect(streamed).toEqual(['Hello, ', 'Hello, Ada.'].map((text) => [reply?.id, text]));
    expect((await host.chats.show({ id })).draft).toBe('');

    await say(host, id, 'Who am I?');
    expect(mock.requests[1]?.body.messages.slice(1)).toEqual([
      { role: 'user', content: 'I am Ada' },
      { role: 'assistant', content: 'Hello, Ada.' },
      { role: 'user', content: 'Who am I?' },
    ]);
  });

  test('finds a program and proposes its form, but runs nothing', async () => {
    const call = (name: string, args: object) => ({ toolCalls: [{ name, arguments: args }] });
    const { host, mock, id } = await chatWithProgram([
      call('search_programs', { query: 'something to shorten my essay' }),
      call('describe_program', PROGRAM),
      call('propose_program', { name: 'absent', values_json: '{}' }),
      call('propose_program', { ...PROGRAM, values_json: '{"text": 7}' }),
      call('propose_program', { ...PROGRAM, values_json: '{"text": "My essay"}' }),
      'Check it, then press Run.',
    ]);
    const [, ...added] = await say(host, id, 'Shorten my essay');
    expect(added).toMatchObject([
      { kind: 'assistant', text: 'Check it, then press Run.' },
      { kind: 'form', program: PROGRAM, values: { text: 'My essay' } },
    ]);
    expect(mock.requests.slice(1, 5).map(({ body }) => body.messages.at(-1).content)).toEqual([
      expect.stringContaining('"matches":[{"name":"shorten"'),
      expect.stringContaining('The text to summarize'),
      expect.stringMatching(/^Error: .*absent/),
      expect.stringMatching(/^Error: text: /),
    ]);
    expect(await host.runs.list({})).toEqual([]);
  });

  test('sets the working folder that the user named, and the form says so until it is changed', async () => {
    const propose = (working_folder: string) => ({
      toolCalls: [{ name: 'propose_program', arguments: { name: 'release_notes', values_json: '{}', working_folder } }],
    });
    const { host, mock } = await hostWithModel([propose('B'), propose('/path/B'), 'Here.']);
    const { id } = await host.chats.create();
    const [, , form, ...others] = await say(host, id, 'Notes for /path/B');
    expect(mock.requests[1]?.body.messages.at(-1).content).toMatch(/^Error: working_folder must be an absolute/);
    expect([form, ...others]).toMatchObject([{ workdir: '/path/B', workdirProposed: true }]);
    await host.chats.editForm({ id, messageId: form.id, edit: { workdir: '/path/C' } });
    expect((await messagesOf(host, id))[2]).not.toHaveProperty('workdirProposed');
  });

  test('a reply that broke off stays above its retry, and the model reads only the whole one', async () => {
    const { host, mock } = await hostWithModel([{ text: 'Half of', cut: 'closed' }, 'The whole.', 'Fine.']);
    const { id } = await host.chats.create();
    expect((await say(host, id, 'Hi')).slice(1)).toMatchObject([
      { text: 'Half of', retried: true },
      { text: 'The whole.' },
    ]);
    await say(host, id, 'Thanks');
    expect(mock.requests[2]?.raw).not.toContain('Half of');
  });

  test('trying again keeps the earlier reply and the draft, and does not repeat the question', async () => {
    const { host, mock, id } = await midReply();
    await host.chats.stop({ id });
    await host.chats.saveDraft({ id, draft: 'Next' });
    await host.chats.retry({ id });
    await expect(host.chats.retry({ id })).rejects.toMatchObject({ code: 'reply_in_progress' });
    const messages = [{ kind: 'user' }, { text: 'Once upon', stopped: true }, { text: 'The end.', streaming: false }];
    await vi.waitFor(
      async () => expect(await host.chats.show({ id })).toMatchObject({ draft: 'Next', messages }),
      PATIENCE,
    );
    expect(mock.requests[1]?.body.messages.slice(1)).toEqual([{ role: 'user', content: 'Tell a story' }]);
  });

  test('a reply that is stopped before its first word is marked too', async () => {
    const { host } = await hostWithModel([{ hold: FOREVER }]);
    const { id } = await host.chats.create();
    await host.chats.send({ id, text: 'Hi' });
    await host.chats.stop({ id });
    expect((await messagesOf(host, id))[1]).toMatchObject({ text: '', stopped: true, streaming: false });
  });

  test("reads a run's result for a follow-up question", async () => {
    const { host, mock, id } = await chatWithProgram(['Moved to Friday.', 'Friday.']);
    const form = await host.chats.openForm({ id, program: PROGRAM });
    const { runId } = await host.chats.submitForm({
      id,
      messageId: form.id,
      input: { text: 'Long' },
      workdir: tempFolder(),
    });
    await host.runs.settled(runId);
    await say(host, id, 'Which day?');
    expect(mock.requests[1]?.body.messages.at(-1).content).toMatch(/completed.*Moved to Friday.*Which day\?/s);
  });

  test.each([
    'tiny does not support tools',
    'tools param requires --jinja flag',
    '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
    'No endpoints found that support tool use.',
    'Function calling is not enabled for models/gemma-3-27b-it',
    '`tool calling` is not supported with this model',
  ])('still talks, and says what is missing, after "%s"', async (message) => {
    const { host, mock } = await hostWithModel([{ status: 400, message }, 'Hello.']);
    const [, reply] = await say(host, (await host.chats.create()).id, 'Hi');
    expect(reply).toMatchObject({ text: 'Hello.', withoutTools: true });
    expect(mock.requests.map(({ body }) => 'tools' in body)).toEqual([true, false]);
  });

  test('keeps its tools when only their use with an effort is refused', async () => {
    const { host, mock } = await hostWithModel(['Hello.'], { env: { REPERTOIRE_MODEL: 'local/gpt-5.6-terra' } });
    const [, reply] = await say(host, (await host.chats.create()).id, 'Hi');
    expect(reply).not.toHaveProperty('withoutTools');
    expect(mock.requests.at(-1)).toMatchObject({ wire: 'responses', body: { tools: expect.any(Array) } });
  });

  test('keeps reasoning beside the reply, and never sends it as what was said', async () => {
    const { host, mock } = await hostWithModel(['<think>A greeting.</think>Hello.', 'Bye.']);
    const { id } = await host.chats.create();
    await say(host, id, 'Hi');
    expect((await say(host, id, 'Bye'))[1]).toMatchObject({ text: 'Hello.', reasoning: 'A greeting.' });
    expect(mock.requests[1].raw).not.toContain('A greeting');
  });

  test('a reply that stays cut off is kept, and marked', async () => {
    const { host } = await hostWithModel(() => ({ text: 'And so', finish: 'length' }));
    const [, reply] = await say(host, (await host.chats.create()).id, 'Hi');
    expect(reply).toMatchObject({ text: 'And so', error: { code: 'truncated' } });
    expect(reply.error.trace).toBeUndefined();
  });

  test('with no provider, it says how to connect one', async () => {
    const host = testHost();
    expect(await say(host, (await host.chats.create()).id, 'Hello')).toMatchObject([
      { text: 'Hello' },
      { error: { code: 'no_provider', message: expect.stringContaining('Settings') } },
    ]);
  });

  test('stop keeps the text so far, hangs up and frees the chat', async () => {
    const { host, mock, id } = await midReply();
    await expect(host.chats.send({ id, text: 'More' })).rejects.toMatchObject({ code: 'reply_in_progress' });
    await host.chats.stop({ id });
    await mock.requests[0]?.closed;
    const [, stopped, , next] = await say(host, id, 'Go on');
    expect([stopped, next]).toMatchObject([{ text: 'Once upon', streaming: false }, { text: 'The end.' }]);
    expect(stopped).not.toHaveProperty('error');
  });

  test('removing the chat ends its reply', async () => {
    const { host, mock, id } = await midReply();
    await host.chats.remove({ id });
    await mock.requests[0]?.closed;
    expect(await host.chats.list({})).toEqual([]);
  });

  test('a reply cut short by quitting is kept, and marked', async () => {
    const { host, id } = await midReply();
    await host.close();
    await seeReply(testHost({ home: host.home }), id, { text: 'Once upon', error: { code: 'interrupted' } });
  });

  test('so is one whose host never closed, from its last checkpoint', async () => {
    const { host, mock, id } = await midReply();
    const next = testHost({ home: host.home, env: mock.env() });
    await seeReply(next, id, { text: 'Once upon', streaming: false, error: { code: 'interrupted' } });
    expect((await say(next, id, 'Go on')).at(-1)).toMatchObject({ text: 'The end.' });
  });
});
