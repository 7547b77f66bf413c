import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { CLEAN_ENV, ROOT } from './environment';
import { MOCK_KEY, type MockReply, type MockRequest, startMockProvider } from './mock-provider';

const checkLive = (env: NodeJS.ProcessEnv) =>
  promisify(execFile)(process.execPath, ['scripts/live/check.mjs'], { cwd: ROOT, env: { ...CLEAN_ENV, ...env } }).catch(
    (error) => error,
  );

function ableModel({ raw }: MockRequest): MockReply {
  if (raw.includes('7391')) return 'It is 7391.';
  if (raw.includes('get_door_code')) return { toolCalls: [{ name: 'get_door_code', arguments: { room: 'Library' } }] };
  return raw.includes('image/png') ? 'Green' : '{"customer": "Ada", "quantity": 12}';
}

test('check:live tries each provider that is set, and says what failed', async () => {
  const blind = ({ provider, raw }: MockRequest) => provider === 'local' && raw.includes('image/png');
  const mock = await startMockProvider((request) => (blind(request) ? 'Red' : ableModel(request)));
  onTestFinished(mock.close);
  const { code, stdout } = await checkLive({ ...mock.env(), ANTHROPIC_API_KEY: MOCK_KEY, OPENAI_API_KEY: 'your_key' });

  expect(stdout.split('\n', 7).map((line: string) => line.split(/ +/, 3).join(' '))).toEqual([
    'Model Check Result',
    'anthropic/claude-sonnet-5 tools passed',
    'anthropic/claude-sonnet-5 schema passed',
    'anthropic/claude-sonnet-5 image passed',
    'local/mock tools passed',
    'local/mock schema passed',
    'local/mock image FAILED',
  ]);
  expect(stdout).toMatch(/tools +passed +[\d.]+ s +30 +\$0.0001\n/);
  expect(stdout).toContain('local/mock, image: wrong answer: "Red"\n5 of 6 passed.');
  expect(code).toBe(1);
});

test('check:live says so when no provider is set', async () => {
  expect(await checkLive({})).toMatchObject({ code: 2, stderr: expect.stringMatching(/no provider is set.*_API_KEY/) });
});
