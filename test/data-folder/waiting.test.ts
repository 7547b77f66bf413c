import { test } from 'vitest';
import { keptVersions, unpack } from './archive';
import { EARLIER_AGENTS } from './earlier-agents';
import { finishRuns, finishWaiting, openFolder } from './waiting';

test.each(keptVersions('waiting'))('the runs that %s left waiting read back whole, and finish', async (version) => {
  await finishWaiting(await openFolder(unpack(version, 'waiting')));
});

test('agents that met an overflow, sloppy arguments or many tools replay as they ran then', async () => {
  await finishRuns(await openFolder(unpack('earlier', 'agents')), EARLIER_AGENTS);
});
