import { test } from 'vitest';
import { testHost } from '../host';
import { killedAgent } from '../killed-agent';
import { clientOf, flagsFor, newQueue, spawnWorker } from './team';

test('an agent whose worker is killed after a search, during a summary and after it repeats nothing', async () => {
  let worker: Awaited<ReturnType<typeof spawnWorker>>;
  const { path, workdir, server, env, expectEachEffectOnce } = await killedAgent(async () => {
    await worker.kill();
    worker = await start();
  });
  const queue = newQueue();
  const { home, tools } = testHost();
  await tools.addServer({ server, secrets: {} });
  const args = [...flagsFor(queue), '--ceiling', 'read,write,command,network,model', '--workdir', workdir];
  const start = () => spawnWorker(args, { home, env: { ...env, REPERTOIRE_LEASE_MS: '10000' } });
  worker = await start();

  const host = await clientOf(queue);
  const request = { program: { path }, input: { task: 'Go' }, workdir };
  const { id } = await host.runs.start({ ...request, allow: ['write', 'network'] });
  await host.runs.settled(id);
  await expectEachEffectOnce(host, id);
});
