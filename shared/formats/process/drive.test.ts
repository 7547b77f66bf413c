import { expect, test } from 'vitest';
import { programSource } from '#test/files';
import { processFile, stage } from '#test/workflows';
import { scriptedContext } from '../scripted/context';
import { drive } from './drive';
import { validate } from './validate';

test('no stage starts once the results are too large for the output', async () => {
  const ids = ['a', 'b', 'c', 'd'];
  const stages = ids.map((id, n) => stage.task(id, { after: n > 0 ? { [ids[n - 1]]: 'succeeded' } : {} }));
  const source = programSource('a.process.json', { 'a.process.json': processFile(stages) });
  const context = scriptedContext(Object.fromEntries(ids.map((id) => [id, ['x'.repeat(6 * 2 ** 20)]])));
  const failure = await drive(context, await validate(source), {}).catch((error) => error);
  expect(failure).toMatchObject({ code: 'too_large', message: expect.stringContaining('the stage "c"') });
  expect(context.unused()).toEqual(['d']);
});
