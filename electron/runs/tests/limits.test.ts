import { expect, test, vi } from 'vitest';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { call, colossus, python } from '#test/programs';
import { failsWith, requestFor, runOf } from '#test/runs';
import { step } from '#test/workflows';

const TOO_MUCH = 'x'.repeat(16 * 2 ** 20 + 1);
const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));

const chain = (depth) =>
  Object.assign(
    ...Array.from({ length: depth }, (_, level) =>
      colossus(`level${level}`, [level < depth - 1 ? call('next', `level${level + 1}`) : step.emit('out')]),
    ),
  );

test('runs nest 16 deep, and one level more is refused before anything runs', async () => {
  const host = testHost();
  await expect(host.runs.start(requestFor(chain(17)))).rejects.toThrow(/16/);
  expect(await host.runs.list({})).toEqual([]);
  expect((await runOf(host, chain(16))).status).toBe('completed');
});

test('an input, an answer or a payload past a limit is refused', async () => {
  const host = testHost();
  const program = colossus('asks', [{ id: 'any', type: 'wait_for_input', prompt: 'What?', schema: true }]);
  await expect(host.runs.start(requestFor(program, { input: TOO_MUCH }))).rejects.toThrow('limit of 16 MiB');
  await expect(host.runs.start(requestFor(program, { input: nested(129) }))).rejects.toThrow('limit of 128 levels');
  const { id } = await runOf(host, program, { input: nested(128) });
  await failsWith(host.runs.answer({ id, answer: TOO_MUCH }), 'too_large');
  await failsWith(host.runs.signal({ id, type: 'go', payload: nested(100_000) }), 'too_deep');
  expect(await host.runs.list({})).toMatchObject([{ id, status: 'waiting' }]);
});

test("a call's result or a run's output past 16 MiB fails, and names the limit", async () => {
  const host = testHost();
  const workdir = tempFolder({ 'big.txt': TOO_MUCH });
  const runs = [
    await runOf(host, colossus('reader', [step.tool('read', 'read_text', { file_path: 'big.txt' })]), { workdir }),
    await runOf(host, python('talker', 'return "x" * (16 * 2 ** 20 + 1)')),
  ];
  for (const { error } of runs)
    expect(error).toMatchObject({ code: 'too_large', message: expect.stringContaining('16 MiB') });
});

test('the call after the 100,000th fails the run', { timeout: 600_000 }, async () => {
  const host = testHost();
  // No format makes this many calls quickly enough for a test, so the engine gets a driver that does.
  vi.spyOn(host.formats.get('colossus'), 'drive').mockImplementation(async (context) => {
    for (let batch = 0; ; batch++) {
      await Promise.all(Array.from({ length: 1_000 }, (_, index) => context.note({ key: `${batch}/${index}` }, null)));
    }
  });
  expect(await runOf(host, colossus('endless', [step.emit('out')]))).toMatchObject({
    status: 'failed',
    stepCount: 100_000,
    error: { code: 'too_many_calls', message: expect.stringContaining('100,000') },
  });
});
