import { join } from 'node:path';
import { expect, test } from 'vitest';
import { catalogHost, git, states } from '../catalog';
import { logOf, settle } from '../runs';
import { keptVersions, unpack } from './archive';

test.each(keptVersions())('a data folder of %s opens whole, and its runs can be finished', async (version) => {
  const root = unpack(version);
  const workdir = join(root, 'work');
  const host = catalogHost({ home: join(root, 'home') });

  const { programs } = await host.catalog.refresh();
  expect((await states(host)).sort()).toEqual([
    'greeter usable',
    'noter usable',
    'sender usable',
    'stranger unauthorized',
  ]);
  expect(programs.filter(({ favorite }) => favorite)).toMatchObject([{ name: 'greeter' }]);
  expect(await host.sources.list()).toMatchObject([{ path: join(root, 'checkout'), missing: false }]);

  const [uncertain, waiting, completed] = await host.runs.list({});
  expect([uncertain.status, waiting.status, completed.status]).toEqual(['uncertain', 'waiting', 'completed']);
  expect(git(join(root, 'home/programs/workflow/noter'), 'rev-parse', 'HEAD')).toBe(completed.revision);
  expect(await host.outcomes.list({})).toMatchObject([{ runId: completed.id, verdict: 'positive' }]);
  expect((await host.chats.show((await host.chats.list({}))[0])).messages).toMatchObject([
    { text: 'What takes notes?' },
    { text: 'Try noter.' },
    { runId: completed.id },
  ]);

  expect((await settle(host, host.runs.answer({ id: waiting.id, answer: 'Ada' }))).output).toBe('Hello, Ada');
  expect((await settle(host, host.runs.resolve({ id: uncertain.id, as: 'done' }))).status).toBe('completed');
  const again = await settle(host, host.continuing.start({ id: completed.id }));
  expect(again).toMatchObject({ status: 'completed', reused: { count: 1 } });
  // Only the standing grant lets this one write.
  await settle(host, host.runs.start({ program: { name: 'noter' }, input: {}, workdir }));
  await host.runs.settled((await host.triggers.runNow({ id: 'weekly' })).runId);
  expect(logOf({ workdir })).toEqual(['noter', 'greeter', 'noter', 'noter', 'noter']);
});
