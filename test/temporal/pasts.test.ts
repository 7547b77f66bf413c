import { expect, test } from 'vitest';
import { tempFolder } from '../files';
import { startAfter } from '../pasts';
import { typescript } from '../programs';
import { failsWith, logOf, requestFor, settle } from '../runs';
import { clientOf, newQueue, operatorOf, startWorker } from './team';

const READS = 400;

test('a past too large for one payload needs a blob folder, and goes along to each fresh history', async () => {
  const server = newQueue();
  const texts = Array.from({ length: READS }, (_, index) => [`${index}.txt`, `${index} `.repeat(1_500)]);
  const workdir = tempFolder(Object.fromEntries(texts));
  const program = (last: string) =>
    typescript(
      'reader',
      `let length = 0;
      for (let n = 0; n < ${READS}; n++) length += (await readText(n + '.txt')).length;
      await log(length);
      ${last}`,
    );
  const host = await clientOf(server);
  const request = requestFor(program(''), { workdir, allow: ['write'] });
  const first = await settle(host, host.runs.startWith(request, { engine: 'local' }));
  const fixed = program("await log('last');");
  await failsWith(startAfter(host, first, fixed), 'needs_blobs');
  expect(await host.runs.list({})).toHaveLength(1);

  const shared = { ...server, blobs: tempFolder() };
  await startWorker(shared, { workdirs: [workdir] });
  await host.engines.chooseTemporal({ server: shared });
  const run = await settle(host, startAfter(host, first, fixed));
  expect(run).toMatchObject({ status: 'completed', reused: { count: READS + 1 } });
  expect(logOf(run)).toEqual([expect.any(String), 'last']);
  const { events } = await operatorOf(server).getHandle(run.id).fetchHistory();
  expect(events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId).toBeTruthy();
});
