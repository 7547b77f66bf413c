import { expect, test } from 'vitest';
import { schemaIssues } from '#shared/schema';
import { toolBench } from '#test/tools';

test('unknown tools and bad arguments are refused by name', async () => {
  const { failure } = toolBench();
  for (const name of ['teleport', 'constructor']) expect((await failure(name)).code).toBe('unknown_tool');
  expect((await failure('read', { file_path: 'a', limit: 'ten', extra: 1 })).message).toMatch(/limit: .*"extra"/);
  expect((await failure('read', { file_path: 'a\0b' })).code).toBe('invalid_arguments');
});

test('only tools within the ceiling are described, each with a usable schema', async () => {
  const { call } = toolBench({}, { ceiling: ['read', 'model'] });
  const tools = await call('describe_tools');
  expect(new Set(tools.map(({ ability }) => ability))).toEqual(new Set(['read']));
  const named = await call('describe_tools', { names: ['read', 'write', 'echo'] });
  expect(named.map(({ name }) => name)).toEqual(['read', 'echo']);
  expect(schemaIssues(named[0].parameters, { file_path: 'a' })).toEqual([]);
  expect(schemaIssues(named[0].parameters, {})).toMatchObject([{ path: ['file_path'] }]);
});

test('model and search keys are masked wherever they appear', () => {
  const { tools } = toolBench({}, { env: { OPENAI_API_KEY: 'sk-model/key+1', BRAVE_API_KEY: 'brave-key' } }).host;
  // Journals hold these very placeholders, so they must not change.
  expect(tools.redact({ 'brave-key': ['a sk-model/key+1 b', '?k=sk-model%2Fkey%2B1', 1, null] })).toEqual({
    '[redacted]-key-e1f3c34e': ['a [redacted]-key-aea9d432 b', '?k=[redacted]-key-17286911', 1, null],
  });
});
