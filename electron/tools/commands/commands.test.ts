import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tempFolder } from '#test/files';
import { loopbackServer, toolBench } from '#test/tools';
import { capture } from './output';

test('a command changes the working folder, and sees no keys, data or other files', async () => {
  const outside = tempFolder({ other: 'other' });
  const workdir = tempFolder({ 'apps/data/note': 'note', '.ssh/id': 'id' });
  const env = { OPENAI_API_KEY: 'sk-not-for-commands', HOME: workdir };
  const { call } = toolBench({}, { workdir, home: join(workdir, 'apps/data'), env });
  const command = `exec 2>/dev/null; mv apps moved; cat '${outside}/other' */data/note .ssh/id; echo "[$OPENAI_API_KEY]" | tee made`;
  expect(await call('bash', { command })).toBe('[]\n');
  expect(readFileSync(join(workdir, 'made'), 'utf8')).toBe('[]\n');
  expect(existsSync(join(workdir, 'apps/data/note'))).toBe(true);
});

test('a command has the network only when that is granted too', async () => {
  const { port } = await loopbackServer(() => {});
  const { call, failure, prepare, scope } = toolBench();
  const args = { command: `: > /dev/tcp/127.0.0.1/${port}` };
  expect((await failure('bash', args)).code).toBe('command_failed');
  scope.isGranted = () => true;
  expect((await (await prepare('bash', args)).preview()).title).toContain('with the network');
  expect(await call('bash', args)).toBe('');
});

test('a failing command gives its status and output; a time-out has an unknown outcome', async () => {
  const { failure } = toolBench();
  expect(await failure('bash', { command: 'echo out; echo err >&2; exit 3' })).toMatchObject({
    message: 'The command exited with status 3.\nout\n[stderr]\nerr',
    data: { exit_code: 3 },
  });
  expect((await failure('bash', { command: 'sleep 600 & wait', timeout: 200 })).code).toBe('unknown_outcome');
});

test('exec passes its words untouched, and finds programs on the PATH', async () => {
  const tools = tempFolder({ 'bin/greet': '#!/bin/sh\necho "$WHO $1 $(basename "$PWD")"', 'credentials.toml': 'x' });
  chmodSync(join(tools, 'bin/greet'), 0o755);
  const PATH = `${tools}/bin:/usr/bin:/bin`;
  const { call, failure, prepare } = toolBench({ 'sub/a': '' }, { env: { PATH } });
  const args = { argv: ['greet', '$(id); *'], cwd: 'sub', env: { WHO: 'a b' } };
  expect(await call('exec', args)).toEqual({ exit_code: 0, stdout: 'a b $(id); * sub\n', stderr: '' });
  expect((await (await prepare('exec', args)).preview()).text).toBe("WHO='a b' greet '$(id); *'");
  expect(await call('exec', { argv: ['ls', tools] })).toMatchObject({ stdout: 'bin\n' });
  expect((await failure('exec', { argv: ['absent'] })).message).toBe(
    `absent was not found. The PATH searched: ${PATH}`,
  );
  expect((await failure('bash', { command: 'absent' })).message).toContain(`The PATH searched: ${tools}/bin`);
});

test('Python code runs in the working folder, and its traceback comes back', async () => {
  const { call, failure } = toolBench({ a: '日本' });
  expect(await call('execute_code', { code: 'print(open("a").read())' })).toBe('日本\n');
  expect((await failure('execute_code', { code: '1 / 0' })).message).toContain('ZeroDivisionError');
});

test('long output keeps its start and end', async () => {
  expect(await toolBench().call('bash', { command: 'seq 1000000' })).toMatch(/^1\n2\n.*left out.*\n1000000\n$/s);
  const property = fc.property(fc.array(fc.string()), (chunks) => {
    const output = capture(20);
    for (const chunk of chunks) output.add(Buffer.from(chunk));
    const all = chunks.join('');
    const cut = `${all.slice(0, 10)}\n[${all.length - 20} bytes of output left out.]\n${all.slice(-10)}`;
    expect(output.text()).toBe(all.length > 20 ? cut : all);
  });
  fc.assert(property, { seed: 7 });
});
