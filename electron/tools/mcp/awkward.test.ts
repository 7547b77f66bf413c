import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openToolbox } from '#shared/agents/toolbox';
import { ROOT } from '#test/environment';
import { tempFolder } from '#test/files';
import { colossus, processOf, task } from '#test/programs';
import { logOf, runOf } from '#test/runs';
import { toolBench } from '#test/tools';
import { step } from '#test/workflows';
import { PIXEL } from '../../../test/mcp-server.mjs';
import { reportRun } from '../../runs/views/report';
import { serverEnvironment } from './environment';

const SCRIPT = join(ROOT, 'test/mcp-server.mjs');
const odd = { name: 'odd', transport: 'stdio', command: process.execPath, args: [SCRIPT, '--awkward'], variables: {} };
const secrets = { NOTES_TOKEN: 'notes-token-123' };
const MiB = 2 ** 20;
const text = (text) => ({ type: 'text', text });
const image = { type: 'image', mimeType: 'image/png', data: PIXEL };

async function bench(env = {}) {
  const tools = toolBench({}, { env });
  await tools.host.tools.addServer({ server: odd, secrets });
  return { ...tools, give: (result, tool = 'give') => tools.outcome(`mcp__odd__${tool}`, { result }) };
}

describe('results', () => {
  test('a program gets the structured content, and a model every part', async () => {
    const { give } = await bench();
    const content = [
      text('Saved as a draft, not sent.'),
      image,
      { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
      { type: 'image', mimeType: 'image/svg+xml', data: 'AAAA' },
      { type: 'resource', resource: { uri: 'demo://a', text: 'Hello' } },
      { type: 'resource', resource: { uri: 'demo://b', mimeType: 'image/png', blob: PIXEL } },
      { type: 'resource_link', uri: 'demo://c', name: 'Invoice' },
      { type: 'hologram' },
    ];
    const { value, modelView } = await give({ content, structuredContent: { id: 7 } });
    expect(value).toEqual({ id: 7 });
    expect(modelView.images).toEqual([1, 2].map(() => ({ mediaType: 'image/png', data: PIXEL })));
    expect(modelView.text.split('\n')).toEqual([
      'Saved as a draft, not sent.',
      '[An image is attached as image 1.]',
      '[Audio (audio/wav, 3 bytes) is left out.]',
      '[An image (image/svg+xml, 3 bytes) is left out.]',
      ...['[The resource demo://a:]', 'Hello'],
      '[The resource demo://b is attached as image 2.]',
      '[A link to the resource demo://c | Invoice]',
      '[A part of the type "hologram" cannot be read, and is left out.]',
      '{"id":7}',
    ]);
    const plain = await give({ content: [text('a'), image, content[4], content[6]] });
    expect(plain.value).toBe('a\n[image content left out]\nHello\ndemo://c');
    expect(await give({})).toMatchObject({ value: '', modelView: { text: '[The tool gave no content.]' } });
  });

  test('a model is not told twice what the reference servers say twice', async () => {
    const { give } = await bench();
    const shown = async (content, structuredContent) => (await give({ content, structuredContent })).modelView;
    expect(await shown([text('{ "b": 2, "a": 1 }')], { a: 1, b: 2 })).toEqual({ text: '{ "b": 2, "a": 1 }' });
    expect(await shown([text('a\nb')], { content: 'a\nb' })).toEqual({ text: 'a\nb' });
    const photo = { ...image, data: 'A'.repeat(400) };
    expect((await shown([photo], { content: [photo] })).text).not.toContain('AAAA');
    expect(await shown([{ ...image, data: 'A'.repeat(6 * MiB) }])).toEqual({
      text: expect.stringContaining('too large'),
    });
  });

  test('a result that breaks its output schema is given with a warning', async () => {
    const { give } = await bench();
    expect((await give({ structuredContent: { degrees: 21 } }, 'weather')).binding).toEqual({ server: 'odd' });
    const warning = expect.stringMatching(/does not fit.*degrees/);
    expect(await give({ structuredContent: { degrees: 'mild' } }, 'weather')).toMatchObject({
      value: { degrees: 'mild' },
      modelView: { text: warning },
      binding: { warning },
    });
    expect((await give({ content: [text('mild')] }, 'weather')).binding.warning).toContain('no structured content');
  });

  test('a secret in a warning is not journaled', async () => {
    const { host } = await bench();
    const { id } = await runOf(host, colossus('a', [step.tool('go', 'mcp__odd__weather', {})]), { allow: ['network'] });
    expect((await host.runs.step({ id, number: 1 })).binding.warning).toMatch(/does not fit.*\[redacted\]/);
  });

  test('an error says all that the server said, and a reply that cannot be read is no doubt', async () => {
    const { give } = await bench();
    await expect(give({ isError: true, structuredContent: { why: 'quota' } })).rejects.toThrow('{"why":"quota"}');
    for (const result of ['done', { content: 'done' }]) {
      await expect(give(result)).rejects.toMatchObject({
        code: 'mcp_unreadable',
        message: expect.stringContaining('has run'),
      });
    }
  });

  test('a reply of 12 MB arrives whole, and one past the limit of a result is cut and says so', async () => {
    const { call } = await bench();
    expect((await call('mcp__odd__large', { bytes: 12e6 })).length).toBe(12e6);
    expect((await call('mcp__odd__large', { bytes: 17 * MiB })).replaceAll(/x+/g, 'x')).toBe(
      `x\n[${9 * MiB} bytes of output left out.]\nx`,
    );
  });

  test('a reply past the limit of a message fails, and no format sends the call again', async () => {
    const { host, call, workdir } = await bench();
    const args = { bytes: 64 * MiB, log: join(workdir, 'log.txt') };
    const programs = [
      colossus('a', [step.tool('big', 'mcp__odd__large', args, { idempotency: 'big' })]),
      processOf('b', [task('big', 'tool:mcp__odd__large', args, { retryPolicy: { maximumAttempts: 3 } })]),
    ];
    for (const program of programs) {
      const run = await runOf(host, program, { allow: ['network'] });
      expect([run.status, run.error.message]).toEqual(['failed', expect.stringMatching(/has run.*limit of 64 MiB/)]);
    }
    expect(logOf({ workdir })).toEqual(['ran', 'ran']);
    expect(await call('mcp__odd__untyped')).toBe('Fine');
  });
});

describe('lists of tools', () => {
  test('pages, junk on stdout, a tool with no type and a task all work', async () => {
    const { host, call } = await bench();
    expect(await host.tools.serverTools({ name: 'odd' })).toHaveLength(10);
    expect(await call('mcp__odd__noisy')).toBe('Done');
    expect(await call('mcp__odd__research')).toBe('Found');
    expect(await call('describe_tools', { names: ['mcp__odd__untyped'] })).toEqual([
      { name: 'mcp__odd__untyped', description: '', parameters: { type: 'object' }, ability: 'network' },
    ]);
  });

  test('new tools are offered at once, each under a name of its own that providers take', async () => {
    const { call } = await bench();
    const names = ['a.b', 'a/b', 'c.d', 'c_d', `${'long'.repeat(20)}1`, `${'long'.repeat(20)}2`];
    for (const name of names) await call('mcp__odd__learn', { name });
    const offered = (await call('describe_tools')).slice(-names.length);
    const shown = offered.map(({ name, shortName }) => shortName ?? name);
    expect(new Set(shown.filter((name) => /^[\w-]{1,64}$/.test(name))).size).toBe(names.length);
    expect(await Promise.all(offered.map(({ name }) => call(name)))).toEqual(names.map((name) => `I am ${name}`));
  });

  test('a name that is shortened for the model is still allowed, denied and called by the whole of it', async () => {
    const { call } = await bench();
    const [safe, risky] = ['read', 'erase'].map((verb) => `${'long'.repeat(20)}_${verb}`);
    for (const name of [safe, risky]) await call('mcp__odd__learn', { name });
    const listed = (await call('describe_tools')).slice(-2);
    const { shortName } = listed[0];
    for (const choice of [{ deny: [`mcp__odd__${risky}`] }, { allow: [`mcp__odd__${safe}`] }]) {
      const called = [];
      const effect = async (_place, { tool }) => (tool === 'describe_tools' ? listed : called.push(tool));
      const toolbox = await openToolbox({ effect }, { key: 'a' }, { tools: 'all', ...choice });
      expect(toolbox.offers().map(({ name }) => name)).toEqual([shortName]);
      await toolbox.call({ key: 'b' }, { name: shortName, arguments: {} });
      expect(called).toEqual([`mcp__odd__${safe}`]);
    }
  });
});

describe('a server that dies', () => {
  test('at its start, is refused with its status and what it printed', async () => {
    const { host } = toolBench();
    const server = { ...odd, args: [SCRIPT, '--broken'] };
    const { message, trace } = await host.tools.addServer({ server, secrets }).catch((error) => error);
    expect(message).toBe('The MCP server odd is not available. It exited with status 2.');
    expect(trace.split('\n').sort()).toEqual([
      expect.stringMatching(/^Error: could not sign in with \[redacted\]/),
      'Usage: notes --folder DIR',
    ]);
  });

  test('in a call, leaves the run uncertain with its last words, even when its pipes stay open', async () => {
    const { host } = await bench();
    const program = colossus('a', [step.tool('go', 'mcp__odd__die', { heir: true })]);
    const run = await runOf(host, program, { allow: ['network'] });
    const [{ reason, trace }] = run.waits;
    expect(reason).toBe('The tool die on the MCP server odd may or may not have run. It exited with status 3.');
    expect(trace).toMatch(/left out.*\nFatal: the token \[redacted\]\S+ was revoked$/s);
    expect(trace.length).toBeLessThan(9000);
    expect(reportRun(run).text).toContain(`${reason}\n${trace}`);
  });

  test('later, is named where an agent lists its tools, and in a process that calls it', async () => {
    const folder = tempFolder({
      once: `#!/bin/sh\n[ -e "$0.ran" ] && echo No disk >&2 && exit 1\n: > "$0.ran"\nexec "$@"`,
    });
    chmodSync(join(folder, 'once'), 0o755);
    const { host, failure, outcome } = toolBench({}, { env: { PATH: folder } });
    await host.tools.addServer({ server: { ...odd, command: 'once', args: [odd.command, ...odd.args] } });
    await failure('mcp__odd__die');
    expect((await outcome('describe_tools', {})).binding.warning).toMatch(/odd are not offered.*status 1/);
    const run = await runOf(host, processOf('b', [task('go', 'tool:mcp__odd__env', {})]), { allow: ['network'] });
    expect(run).toMatchObject({ status: 'failed', error: { trace: 'No disk' } });
  });
});

test('a server behind a launcher ends with the host, though it outlives its input', async () => {
  const { host, call } = toolBench();
  await host.tools.addServer({
    server: { ...odd, command: 'sh', args: ['-c', '"$@"; :', 'sh', odd.command, ...odd.args] },
  });
  const { port } = await call('mcp__odd__linger');
  const socket = connect(port, '127.0.0.1').resume();
  await once(socket, 'connect');
  await host.close();
  await expect.poll(() => socket.closed).toBe(true);
});

describe('environment', () => {
  test("a server has the user's session, and none of their keys", async () => {
    const names = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS'];
    const session = Object.fromEntries([...names, 'SSH_AUTH_SOCK', 'LC_TIME', 'no_proxy'].map((name) => [name, 'x']));
    const keys = {
      ANTHROPIC_API_KEY: 'a',
      GITHUB_TOKEN: 'b',
      REPERTOIRE_LOCAL_URL: 'c',
      NODE_OPTIONS: '--no-warnings',
    };
    const seen = await (await bench({ ...session, ...keys })).call('mcp__odd__env');
    expect(seen).toMatchObject({ ...session, ...secrets });
    expect(Object.keys(keys).filter((name) => name in seen)).toEqual([]);
  });

  test("on Windows, a server's own variable replaces one of any spelling", () => {
    const system = { SystemRoot: 'C:\\Windows', ComSpec: 'cmd.exe', PATHEXT: '.CMD', 'ProgramFiles(x86)': 'C:\\P' };
    expect(serverEnvironment({ ...system, Path: 'a' }, { PATH: 'b' }, 'win32')).toEqual({ ...system, PATH: 'b' });
  });
});
