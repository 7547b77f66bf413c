import { test } from 'vitest';
import { keptVersions, unpack } from './archive';
import { finishWaiting, openFolder } from './waiting';

test.each(keptVersions('waiting'))('the runs that %s left waiting read back whole, and finish', async (version) => {
  await finishWaiting(await openFolder(unpack(version, 'waiting')));
});
