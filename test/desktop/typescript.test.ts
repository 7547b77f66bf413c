import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../files';
import { startMockProvider } from '../mock-provider';
import { launch } from './launch';

test('on Windows, with no other program installed, a TypeScript program is made, tested, published and run', async () => {
  const model = await startMockProvider(['In short.']);
  onTestFinished(model.close);
  const app = await launch({ platform: 'win32', env: { PATH: tempFolder(), ...model.env() } });
  const { path } = await app.call('authoring.create', { name: 'summarize', format: 'typescript' });
  await app.call('authoring.startJob', { action: 'publish', path });
  await expect
    .poll(() => app.call('authoring.history', { name: 'summarize' }))
    .toMatchObject({ revisions: [{ tested: true }] });

  const request = { program: { name: 'summarize' }, input: { text: 'At length.' }, workdir: tempFolder() };
  const { id } = await app.call('runs.start', request);
  await expect.poll(() => app.call('runs.show', { id })).toMatchObject({ status: 'completed', output: 'In short.' });
  expect(await app.quit()).toMatchObject({ code: 0 });
});
