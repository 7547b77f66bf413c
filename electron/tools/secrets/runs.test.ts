import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bindCheckout, catalogHost } from '#test/catalog';
import { runCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { python } from '#test/programs';
import { programPath, runOf, settle } from '#test/runs';
import { echoFile } from '#test/triggers';
import { packsIn } from '../../changes/copies';

const KEY = 'sk-real-4f9a1c77b2e0';
const env = { OPENAI_API_KEY: KEY };

const filesWithKey = (home) =>
  readdirSync(home, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(KEY),
  );

test('a file that is read before a restart and written after it keeps its key, which only undo has a copy of', async () => {
  const workdir = tempFolder({ 'conf.txt': `KEY=${KEY}\n` });
  const first = testHost({ env });
  const program = python('extend', 'write("conf.txt", read_text("conf.txt") + "MORE=1\\n")');
  const { id } = await runOf(first, program, { workdir });
  await first.close();

  const second = testHost({ home: first.home, env });
  expect((await settle(second, second.runs.consent({ id, decision: 'once' }))).status).toBe('completed');
  expect(readFileSync(join(workdir, 'conf.txt'), 'utf8')).toBe(`KEY=${KEY}\nMORE=1\n`);
  expect(filesWithKey(first.home).map(({ parentPath }) => parentPath)).toEqual([packsIn(first.home)]);
});

test('the command line names the field that holds a key', async () => {
  const options = { home: tempFolder(), cwd: tempFolder(), env };
  const program = programPath(python('echo', 'return task'));
  const { exit, json } = await runCli(['run', program, '--task', `Use ${KEY}`, '--json'], options);
  expect(exit).toBe(1);
  expect(json).toMatchObject({ status: 'rejected', code: 'invalid_input', issues: [{ path: ['task'] }] });
  expect(json.error).toContain('task: This holds a saved key (openai).');
  expect(filesWithKey(options.home)).toEqual([]);
});

test('wherever a person types a key, it is refused and not stored', async () => {
  const host = catalogHost({ env });
  const { runs, chats, triggers, outcomes } = host;
  await bindCheckout(host, echoFile(), ['echo']);
  const [workdir, input] = [tempFolder(), { deep: [KEY] }];
  const { id } = await chats.create();
  const { id: messageId } = await chats.openForm({ id, program: { name: 'echo' } });
  await chats.saveForm({ id, messageId, values: input });
  await chats.saveDraft({ id, draft: KEY });
  const run = await runOf(host, python('asks', 'ask_user("Which?")'));
  const trigger = { id: 'hook', program: 'echo', workdir, rule: { kind: 'webhook' } };

  for (const [attempt, path] of [
    [() => chats.submitForm({ id, messageId, input, workdir }), ['deep', '0']],
    [() => chats.openForm({ id, program: { name: 'echo' }, values: input }), ['deep', '0']],
    [() => chats.send({ id, text: `My key is ${KEY}` }), []],
    [() => chats.rename({ id, title: KEY }), []],
    [() => runs.answer({ id: run.id, answer: KEY }), []],
    [() => runs.signal({ id: run.id, type: 'go', payload: { [KEY]: 1 } }), []],
    [() => runs.resolve({ id: run.id, as: 'done', result: input }), ['deep', '0']],
    [() => triggers.save({ ...trigger, input: { body: { $from: '/body' }, key: KEY } }), ['key']],
    [() => outcomes.record({ runId: run.id, verdict: 'positive', source: 'me', note: KEY }), ['note']],
  ]) {
    const error = await attempt().catch((failure) => failure);
    expect(error, String(attempt)).toMatchObject({ code: 'invalid_input', data: [{ path }] });
    expect(error.message).not.toContain(KEY);
  }
  expect(filesWithKey(host.home)).toEqual([]);
});
