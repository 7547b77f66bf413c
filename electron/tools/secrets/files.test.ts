import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '#test/environment';
import { loopbackServer, toolBench } from '#test/tools';

const OPENAI = 'sk-open/ai+"0123456789';
const BRAVE = 'BSA-brave-9876543210';
const env = { OPENAI_API_KEY: OPENAI, BRAVE_API_KEY: BRAVE };
const CONF = `A=${OPENAI}\nB=${BRAVE}\nURL=?k=${encodeURIComponent(OPENAI)}\nJSON=${JSON.stringify(OPENAI)}\n`;

const notes = {
  name: 'notes',
  transport: 'stdio',
  command: process.execPath,
  args: [join(ROOT, 'test/mcp-server.mjs'), '--stdio'],
};

function bench(files = { 'conf.txt': CONF }, options = {}) {
  const tools = toolBench(files, { env, ...options });
  const { redact } = tools.host.tools;
  return {
    ...tools,
    redact,
    /** As a program sees it. */
    read: async (file_path = 'conf.txt') => redact(await tools.call('read_text', { file_path })),
    onDisk: (name = 'conf.txt') => readFileSync(join(tools.workdir, name), 'utf8'),
  };
}

test('each secret goes back in its own spelling, from a process that did not read it', async () => {
  const { read, workdir, onDisk } = bench();
  const content = `${await read()}MORE=1\n`;
  expect(content.match(/\[redacted\]/g)).toHaveLength(4);
  const worker = bench({}, { workdir });
  const preview = worker.redact(await (await worker.prepare('write', { file_path: 'conf.txt', content })).preview());
  expect(preview.text.match(/^[+-]\w.*/gm)).toEqual(['+MORE=1']);
  expect(preview.text).not.toMatch(/0123456789|9876543210/);
  await worker.call('write', { file_path: 'conf.txt', content });
  expect(onDisk()).toBe(`${CONF}MORE=1\n`);
});

test('append, edit and both kinds of patch take placeholders', async () => {
  const { call, redact, onDisk } = bench({ 'conf.txt': `A=${BRAVE}\r\n` });
  const key = redact(BRAVE);
  await call('edit', { file_path: 'conf.txt', old_string: `A=${key}`, new_string: `B=${key}` });
  await call('apply_patch', { patch: `--- a/conf.txt\n+++ b/conf.txt\n@@ -1 +1 @@\n-B=${key}\n+C=${key}\n` });
  await call('write', { file_path: 'conf.txt', content: `D=${key}\r\n`, mode: 'append' });
  const hunk = `@@ C=${key}\n-D=${key}\n+E=${key}`;
  await call('apply_patch', {
    patch: `*** Begin Patch\n*** Update File: conf.txt\n*** Move to: new.txt\n${hunk}\n*** End Patch`,
  });
  expect(onDisk('new.txt')).toBe(`C=${BRAVE}\r\nE=${BRAVE}\r\n`);
});

test('an edit never matches a part of a secret', async () => {
  const { call, onDisk } = bench({ 'conf.txt': `brave=${BRAVE}\n` });
  await call('edit', { file_path: 'conf.txt', old_string: 'brave', new_string: 'search', replace_all: true });
  expect(onDisk()).toBe(`search=${BRAVE}\n`);
});

test('a placeholder goes nowhere else, and is refused before anyone is asked', async () => {
  const { prepare, redact, workdir } = bench({ 'conf.txt': CONF, 'other.txt': `A=${OPENAI}\n` });
  const { origin } = await loopbackServer((_, response) => response.end());
  const key = redact(BRAVE);
  for (const [tool, args] of [
    ['write', { file_path: 'new.txt', content: key }],
    ['write', { file_path: 'other.txt', content: key }],
    ['write', { file_path: 'other.txt', content: key, mode: 'append' }],
    ['write', { file_path: 'conf.txt', content: key.toUpperCase() }],
    ['write', { file_path: key, content: '' }],
    ['edit', { file_path: 'other.txt', old_string: 'A', new_string: key }],
    [
      'apply_patch',
      {
        patch: `--- a/conf.txt\n+++ b/conf.txt\n@@ -0,0 +1 @@\n+#\n--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1 @@\n+${key}\n`,
      },
    ],
    ['move', { source: 'conf.txt', destination: key }],
    ['bash', { command: `echo ${key.replace(/[[\]]/g, '\\$&')} > conf.txt` }],
    ['exec', { argv: ['env'], env: { KEY: key } }],
    ['execute_code', { code: `print("${key}")` }],
    ['web_fetch', { url: `${origin}/?key=${encodeURIComponent(key)}` }],
    ['mcp__notes__notes_add', { title: [{ key }] }],
    ['program_publish', { format: 'oaf', name: 'a', files: { 'a.oaf': key } }],
  ]) {
    await expect(prepare(tool, args), JSON.stringify(args)).rejects.toMatchObject({ code: 'hidden_secret' });
  }
  expect(readdirSync(workdir)).toEqual(['conf.txt', 'other.txt']);
});

test('the write fails when the key was removed or replaced after the read', async () => {
  const NEXT = 'BSA-brave-next-key-1';
  const text = `OLD=${BRAVE}\nNEW=${NEXT}\n`;
  const { read, workdir, onDisk } = bench({ 'conf.txt': text });
  const args = { file_path: 'conf.txt', content: await read() };
  for (const BRAVE_API_KEY of ['', 'BSA-brave-unrelated-1', NEXT]) {
    expect((await bench({}, { workdir, env: { BRAVE_API_KEY } }).failure('write', args)).code).toBe('hidden_secret');
  }
  expect(onDisk()).toBe(text);
});

test('text that only mentions the mark or quotes a placeholder is written as it is', async () => {
  const { call, read, redact, onDisk, workdir } = bench();
  await call('write', { file_path: 'conf.txt', content: `${await read()}# Name: [redacted]\n` });
  expect(onDisk()).toBe(`${CONF}# Name: [redacted]\n`);
  await call('write', { file_path: 'new.txt', content: 'A=[redacted]' });
  expect(onDisk('new.txt')).toBe('A=[redacted]');
  expect(await call('bash', { command: 'echo "[redacted]"' })).toBe('[redacted]\n');
  writeFileSync(join(workdir, 'log.txt'), redact(BRAVE));
  await call('write', { file_path: 'log.txt', content: `${await read('log.txt')}!` });
  expect(onDisk('log.txt')).toBe(`${redact(BRAVE)}!`);
  await call('edit', { file_path: 'conf.txt', old_string: redact(BRAVE), new_string: '[redacted]' });
  expect(onDisk()).toContain('B=[redacted]\n');
});

test('the bare mark, as older journals have it, never replaces a value', async () => {
  const text = `\ufeffA=${OPENAI}\r\nENV=production\r\nB=${BRAVE}\r\n`;
  const { host, call, failure, onDisk } = bench({ 'conf.txt': text, 'twins.txt': `${OPENAI}\n${BRAVE}\n` });
  await host.tools.addServer({ server: notes, secrets: { NODE_ENV: 'production' } });
  expect((await failure('write', { file_path: 'conf.txt', content: 'C=[redacted]' })).code).toBe('hidden_secret');
  const twins = { file_path: 'twins.txt', content: '[redacted]\n[redacted]\n' };
  expect((await failure('write', twins)).code).toBe('hidden_secret');
  const content = 'A=[redacted]\r\nENV=[redacted]\r\nB=[redacted]\r\nMORE=1';
  expect(await call('write', { file_path: 'conf.txt', content })).toContain('keeps its own values');
  expect(onDisk()).toBe(`${text.slice(1)}MORE=1`);
});

test('a secret of several lines is hidden in a read of some of them, and survives a rewrite', async () => {
  const pem = '-----BEGIN KEY-----\nMIIEvQIBADANBg\nkqhkiG9w0BAQEF\n-----END KEY-----\n';
  const text = pem.replaceAll('\n', '\r\n');
  const { host, call, read, redact, onDisk } = bench({ 'conf.txt': text });
  await host.tools.addServer({ server: notes, secrets: { PRIVATE_KEY: pem } });
  expect(redact(await call('read', { file_path: 'conf.txt', offset: 3, limit: 1 }))).toMatch(/^ +3\t\[redacted\]\S+\n/);
  await call('write', { file_path: 'conf.txt', content: `# Key\r\n${await read()}` });
  expect(onDisk()).toBe(`# Key\r\n${text}`);
});

test('variables and made-up keys are left alone, and what is declared a secret is not', async () => {
  const { host, call, redact } = bench(
    {},
    { env: { ...env, REPERTOIRE_LOCAL_URL: 'http://127.0.0.1:1/v1', REPERTOIRE_LOCAL_KEY: 'lm-studio' } },
  );
  await host.tools.addServer({ server: notes, secrets: { NODE_ENV: 'production', NOTES_TOKEN: 'notes-token' } });
  expect(redact('production lm-studio notes-token')).toMatch(/^production lm-studio \[redacted\]\S+$/);

  const server = { ...notes, variables: { NOTES_TOKEN: 'notes-token' } };
  await host.tools.addServer({ server, secrets: { CUSTOMER: 'wonderland' } });
  expect(await host.tools.servers()).toEqual([server]);
  expect(redact(await call('mcp__notes__whoami'))).toBe('notes-token undefined');
  expect(redact('wonderland')).toMatch(/^\[redacted\]/);
  const leaky = { ...notes, variables: { PLAIN: OPENAI } };
  await expect(host.tools.addServer({ server: leaky })).rejects.toMatchObject({ data: [{ path: ['PLAIN'] }] });
});
