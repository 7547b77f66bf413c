import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { holding } from '#test/programs';
import { toolBench } from '#test/tools';

// Every command here is bounded by itself, so that a broken cap fails a test and harms nothing.
const MIB = 2 ** 20;
const SMALL = { REPERTOIRE_COMMAND_MEMORY_MIB: '100', REPERTOIRE_COMMAND_PROCESSES: '20' };
const sleepers = (count, seconds) => `for i in $(seq ${count}); do sleep ${seconds} & done; wait`;
const python = (...lines) => ({ code: ['import mmap, os, subprocess, time', ...lines].join('\n') });
const shellProfile = (root, more) => ({ filesystem: [{ root, mode: 'write' }], executables: ['/bin/bash'], ...more });

test("with no profile and no setting, a command may use half of the machine's memory", async () => {
  const machine = vi.spyOn(process, 'constrainedMemory').mockReturnValue(256 * MIB);
  onTestFinished(() => machine.mockRestore());
  const code = python('print("begun")', 'held = b"x" * (200 << 20)', 'time.sleep(10)');
  expect(await toolBench().failure('execute_code', code)).toMatchObject({
    code: 'command_failed',
    message:
      'The command was stopped at its limit of 128 MiB of memory, and may have done part of its work. To allow more, ' +
      "set maxMemoryBytes in a sandbox profile, or REPERTOIRE_COMMAND_MEMORY_MIB in Repertoire's environment.\nbegun",
    data: { exit_code: 137, stdout: 'begun\n', stderr: '' },
  });
});

test.each([
  ['processes that are each within it', ['os.fork(); os.fork(); held = b"x" * (40 << 20)']],
  ['a process that detaches', ['if os.fork() == 0: os.setsid(); os.fork() and os._exit(0); held = b"x" * (150 << 20)']],
  ['files in /tmp and /dev/shm', ['for d in "/tmp", "/dev/shm": os.system(f"head -c 60M /dev/zero > {d}/a")']],
  ['a shared mapping', ['held = mmap.mmap(-1, 150 << 20)', 'for _ in range(150): held.write(b"x" * (1 << 20))']],
])('the memory cap counts %s', async (_, lines) => {
  const { message } = await toolBench({}, { env: SMALL }).failure('execute_code', python(...lines, 'time.sleep(10)'));
  expect(message).toContain('limit of 100 MiB of memory');
});

test.each([
  ['what forks share', ['held = b"x" * (50 << 20)', 'os.fork(); os.fork()']],
  ['a parent that starts programs', ['held = b"x" * (70 << 20)', 'for _ in range(300): subprocess.run("true")']],
  [
    'a mapped file of /dev/shm',
    [
      'file = open("/dev/shm/a", "w+b"); file.truncate(70 << 20); held = mmap.mmap(file.fileno(), 0)',
      'for _ in range(70): held.write(b"x" * (1 << 20))',
    ],
  ],
])('the memory cap counts %s only once', async (_, lines) => {
  expect(await toolBench({}, { env: SMALL }).call('execute_code', python(...lines, 'time.sleep(0.4)'))).toBe('');
});

test('memory that is only reserved does not count', async () => {
  const { call, useProfile, workdir } = toolBench();
  await useProfile(shellProfile(workdir, { executables: [process.execPath], maxMemoryBytes: 200 * MIB }));
  const script = `
    const memory = new WebAssembly.Memory({ initial: 8192 });
    for (let i = 0; i < 4; i++) new worker_threads.Worker('setTimeout(() => {}, 300)', { eval: true });
    console.log(memory.buffer.byteLength >> 20);`;
  expect((await call('exec', { argv: [process.execPath, '-e', script] })).stdout).toBe('512\n');
});

test("the cap on processes counts one command's own, and a profile moves it either way", async () => {
  const { call, failure, useProfile, workdir } = toolBench({}, { env: SMALL });
  const within = () => call('bash', { command: sleepers(15, 0.4) });
  expect(await Promise.all([within(), within()])).toEqual(['', '']);
  expect((await failure('bash', { command: sleepers(30, 10) })).message).toMatch(
    /limit of 20 processes.*maxProcesses in a sandbox profile, or REPERTOIRE_COMMAND_PROCESSES/,
  );
  await useProfile(shellProfile(workdir, { maxProcesses: 40 }));
  expect(await call('bash', { command: sleepers(30, 0.4) })).toBe('');
  await useProfile(shellProfile(workdir, { profile: 'few', maxProcesses: 4 }));
  expect((await failure('bash', { command: sleepers(4, 10) })).message).toMatch(
    /limit of 4 processes.*raise maxProcesses in the sandbox profile "few"/,
  );
});

test.each(['REPERTOIRE_COMMAND_MEMORY_MIB', 'REPERTOIRE_COMMAND_WIDTH'])('a bad %s is named', async (name) => {
  expect(await toolBench({}, { env: { [name]: '2G' } }).failure('bash', { command: ':' })).toMatchObject({
    code: 'invalid_setting',
    message: `${name} must be a whole number from 1 to 999999999, but is "2G".`,
  });
});

test('a command waits for a busy one of the same data folder, off the clock, unless it is cancelled', async () => {
  const env = { REPERTOIRE_COMMAND_WIDTH: '1' };
  const first = toolBench({ hold: '' }, { env });
  const { workdir } = first;
  const second = toolBench({}, { env, workdir, home: first.host.home });
  await second.useProfile(shellProfile(workdir, { timeoutMs: 1000, maxConcurrency: 2 }));
  const busy = first.call('bash', { command: ': > begun; while [ -e hold ]; do :; done; echo first >> log' });
  await expect.poll(() => existsSync(join(workdir, 'begun')), { timeout: 10_000 }).toBe(true);

  const abort = new AbortController();
  const queued = second.call('bash', { command: 'echo second >> log', timeout: 1000 });
  const cancelled = second.outcome('bash', { command: 'echo cancelled >> log' }, abort.signal);
  await new Promise((resolve) => setTimeout(resolve, 1200));
  abort.abort();
  await expect(cancelled).rejects.toMatchObject({ code: 'cancelled' });
  rmSync(join(workdir, 'hold'));
  await Promise.all([busy, queued]);
  expect(readFileSync(join(workdir, 'log'), 'utf8')).toBe('first\nsecond\n');
});

test('commands that sleep until a later one has run do not block it', async () => {
  const { call, workdir } = toolBench({}, { env: { REPERTOIRE_COMMAND_WIDTH: '4' } });
  writeFileSync(join(workdir, 'hold'), '');
  const held = Array.from({ length: 24 }, (_, index) => call('bash', holding(`${index}`)));
  await call('bash', { command: 'until [ "$(cat log.txt | wc -l)" = 24 ]; do sleep 0.05; done; rm hold' });
  expect(await Promise.all(held)).toEqual(Array(24).fill('released\n'));
});
