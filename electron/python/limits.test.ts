import { expect, test } from 'vitest';
import { testHost } from '#test/host';
import { python } from '#test/programs';
import { runOf } from '#test/runs';

test("a program that is stopped at the machine's cap is told which", async () => {
  const host = testHost({ env: { REPERTOIRE_COMMAND_MEMORY_MIB: '100' } });
  const { error } = await runOf(host, python('greedy', 'kept = b"x" * (300 << 20)', 'while kept: pass'));
  expect(error?.message).toMatch(/limit of 100 MiB of memory.*REPERTOIRE_COMMAND_MEMORY_MIB/);
});

test('two keys that would become one are refused', async () => {
  const { error } = await runOf(testHost(), python('keys', 'return {1: "a", "1": "b"}'));
  expect(error?.message).toContain("Two keys of a dict both become the text '1'");
});
