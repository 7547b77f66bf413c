import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '#test/files';
import { createSandbox } from '.';
import { bubblewrap } from './bubblewrap';
import { usageOfGroup } from './group-meter';
import { seatbeltProfile } from './seatbelt';

const request = (script, options = {}) => ({
  argv: ['/bin/bash', '-c', script],
  cwd: '/',
  readable: [],
  writable: [],
  env: { PATH: '/usr/bin:/bin' },
  ...options,
});

async function run(script, options = {}, env = process.env) {
  const child = await createSandbox({ env }).spawn(request(script, options));
  const [stdout, , [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { stdout, status };
}

test('a process sees and changes only what it was given', async () => {
  const root = tempFolder({ 'source/a': 'source', 'work/data/key': 'hidden', 'work/data/open/b': 'open', other: 'x' });
  const { stdout } = await run(
    'cat ../source/a data/open/b data/key ../other; echo no > ../source/a; echo yes > made',
    {
      cwd: join(root, 'work'),
      readable: [join(root, 'source'), join(root, 'work/data/open')],
      writable: [join(root, 'work')],
      hidden: [join(root, 'work/data')],
    },
  );
  expect(stdout).toBe('sourceopen');
  expect(readFileSync(join(root, 'source/a'), 'utf8')).toBe('source');
  expect(readFileSync(join(root, 'work/made'), 'utf8')).toBe('yes\n');
});

test("the host's environment stays outside", async () => {
  const { stdout } = await run('echo "[$SECRET][$GIVEN]"', { env: { GIVEN: 'a b' } }, { ...process.env, SECRET: 's' });
  expect(stdout).toBe('[][a b]\n');
});

test('the network is reached only on request', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const connect = `: > /dev/tcp/127.0.0.1/${server.address().port}`;
  expect((await run(connect)).status).not.toBe(0);
  expect((await run(connect, { network: true })).status).toBe(0);
});

test('aborting ends descendants too', async () => {
  const abort = new AbortController();
  const child = await createSandbox({ env: process.env }).spawn(
    request('sleep 600 & echo started; wait', { signal: abort.signal }),
  );
  await once(child.stdout, 'data');
  abort.abort();
  // The pipes close only when every process that holds them is gone.
  expect(await once(child, 'close')).toEqual([null, 'SIGKILL']);
});

test.runIf(process.platform === 'linux')('a command whose host has died before it starts does not run', async () => {
  const folder = tempFolder();
  // Every version of bubblewrap takes the older one's options.
  const { argv, extraPipes } = bubblewrap
    .fallback('Unknown option')
    .launch(request(': > ran', { cwd: folder, writable: [folder] }));
  const stdio = Array(3 + extraPipes.length).fill('pipe');
  // The shell holds bubblewrap back until this end of the pipe is closed, as a death would close it.
  const child = spawn('/bin/sh', ['-c', 'read -r _; exec "$@"', 'sh', ...argv], { stdio });
  for (const [index, data] of extraPipes.entries()) if (data) child.stdio[3 + index].end(data);
  await once(child.stdio[3].destroy(), 'close');
  child.stdin.end();
  expect(await once(child, 'close')).not.toEqual([0, null]);
  expect(existsSync(join(folder, 'ran'))).toBe(false);
});

test.runIf(process.platform === 'linux')('without bubblewrap nothing runs, unless the user consents', async () => {
  const folder = tempFolder();
  const env = { PATH: folder };
  await expect(run(': > ran', { cwd: folder }, env)).rejects.toThrow(/not available.*apt-get install bubblewrap/);
  expect(existsSync(join(folder, 'ran'))).toBe(false);
  await run(': > ran', { cwd: folder, unconfined: true }, env);
  expect(existsSync(join(folder, 'ran'))).toBe(true);
});

test('a program in the working folder cannot stand in for bubblewrap', async () => {
  const cwd = tempFolder({ bwrap: '#!/bin/sh\necho unconfined' });
  chmodSync(join(cwd, 'bwrap'), 0o755);
  const { stdout } = await run('echo confined', { cwd, readable: [cwd] }, { PATH: `.::${process.env.PATH}` });
  expect(stdout).toBe('confined\n');
});

test('the macOS profile never holds a path as text, and lets inner rules win', () => {
  const work = '/Users/a/") (allow default) ("';
  const { profile, paths } = seatbeltProfile(
    request('', { writable: [work], hidden: [`${work}/data`], noSurvivors: true }),
    '/private/var/folders/scratch',
  );
  expect(profile).not.toMatch(/allow default|process-fork|system-network|(local|remote) ip|allow[^(]* sysctl-read\)/);
  expect(profile).toContain('(deny process-info* sysctl-read)');
  expect(paths.indexOf(`${work}/data`)).toBeGreaterThan(paths.indexOf(work));
  expect(profile).toContain(`(deny file-read-data file-write* (subpath (param "P${paths.indexOf(`${work}/data`)}")))`);
});

test('every place in memory that can be written has a size', async () => {
  const script =
    'echo > /dev/null && ! touch /dev/new && touch /dev/shm/new && df -m --output=size /dev/shm /tmp /var/tmp | tail -n 3';
  const { detail } = await createSandbox({ env: process.env }).check();
  // With an older bubblewrap the cap on memory holds them, as systems.test.ts shows.
  const size = detail.includes('older') ? expect.any(String) : '512';
  expect((await run(script)).stdout.match(/\d+/g)).toEqual([size, size, size]);
});

test('a masked folder cannot be filled', async () => {
  const work = tempFolder({ 'data/key': '' });
  const options = { cwd: work, writable: [work], hidden: [join(work, 'data')] };
  expect((await run('touch data/new 2>&1', options)).stdout).toContain('Read-only file system');
});

test('the kernel ends a sandboxed process first when memory runs out', async () => {
  expect((await run('cat /proc/self/oom_score_adj')).stdout).toBe('1000\n');
});

test('threads are capped too', async () => {
  const argv = [process.execPath, '-e', 'setTimeout(() => {}, 10_000)'];
  const options = { argv, readable: [dirname(dirname(process.execPath))], caps: { threads: 3 } };
  const child = await createSandbox({ env: process.env }).spawn(request('', options));
  await once(child, 'exit');
  expect(child.overrun).toEqual({ cap: 'threads', limit: 3 });
});

test.each(['/tmp', '/'])("the machine's files and processes do not count when %s is shown", async (folder) => {
  const caps = { memoryBytes: 16 * 2 ** 20, processes: 3 };
  expect((await run('sleep 0.3', { readable: [folder], caps })).status).toBe(0);
});

test("without a namespace, a process group is measured from ps's listing", () => {
  const listing = '    1  9000 Ss\n  70  1000 S+\n  70    24 R+\n 700  5000 S\n';
  expect(usageOfGroup(listing, 70)).toEqual({ busy: true, processes: 2, threads: 2, memoryBytes: 2 ** 20 });
  expect(usageOfGroup(listing, 700).busy).toBe(false);
});
