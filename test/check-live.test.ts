import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { CLEAN_ENV, ROOT } from './environment';
import { type MockReply, type MockRequest, startMockProvider } from './mock-provider';

const checkLive = (env: NodeJS.ProcessEnv) =>
  promisify(execFile)(process.execPath, ['scripts/live/check.mjs'], { cwd: ROOT, env: { ...CLEAN_ENV, ...env } }).catch(
    (error) => error,
  );

function colorBlindModel({ raw }: MockRequest): MockReply {
  if (raw.includes('7391')) return 'It is 7391.';
  if (raw.includes('get_door_code')) return { toolCalls: [{ name: 'get_door_code', arguments: { room: 'Library' } }] };
  return raw.includes('image/png') ? 'Red' : '{"customer": "Ada", "quantity": 12}';
}

test('check:live tries the provider that has a key, and says what failed', async () => {
  const mock = await startMockProvider(colorBlindModel);
  onTestFinished(mock.close);
  const { code, stdout } = await checkLive({ ...mock.env('anthropic'), OPENAI_API_KEY: 'your_key' });

  expect(stdout.split('\n', 4).map((line: string) => line.split(/ +/, 3).join(' '))).toEqual([
    'Model Check Result',
    'anthropic/claude-sonnet-4-5 tools passed',
    'anthropic/claude-sonnet-4-5 schema passed',
    'anthropic/claude-sonnet-4-5 image FAILED',
  ]);
  expect(stdout).toMatch(/tools +passed +[\d.]+ s +30 +\$0.0002\n/);
  expect(stdout).toContain('image: wrong answer: "Red"\n2 of 3 passed.');
  expect(code).toBe(1);
});

test('check:live says so when no provider is set', async () => {
  expect(await checkLive({})).toMatchObject({ code: 2, stderr: expect.stringMatching(/no provider is set.*_API_KEY/) });
});
