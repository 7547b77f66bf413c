import { expect, test } from 'vitest';
import { catalogHost } from '#test/catalog';
import { packageFolder } from '#test/python';

test('a publish is one at a time, can be cancelled, and is not stopped in silence by a quit', async () => {
  const host = catalogHost();
  const path = packageFolder('demo', 'def work(task):\n    while True:\n        pass\n');
  const start = () => host.authoring.startJob({ action: 'publish', path });
  const job = () => host.authoring.job({ subject: path });
  await start();
  await expect(start()).rejects.toMatchObject({ code: 'busy' });
  await host.authoring.cancelJob({ subject: path });
  await expect.poll(job).toMatchObject({ ending: { kind: 'cancelled' } });
  expect(await catalogHost({ home: host.home }).authoring.job({ subject: path })).toBeNull();

  await start();
  await expect.poll(job).toMatchObject({ stage: 'test' });
  await host.close();
  const { authoring } = catalogHost({ home: host.home });
  expect(await authoring.job({ subject: path })).toMatchObject({ ending: { kind: 'interrupted' } });
});
