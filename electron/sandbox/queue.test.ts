import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '#test/files';
import { createQueue } from './queue';
import { createSlots } from './slots';

function bench(options = {}) {
  const queue = createQueue({ width: 1, takeSlot: createSlots(tempFolder()), isMemoryShort: () => false, ...options });
  const abort = new AbortController();
  onTestFinished(() => abort.abort());
  return (signal = abort.signal) => queue(signal);
}

const waits = (turn) => Promise.race([turn.then(() => false), sleep(250, true)]);

test('turns come in order, and a cancelled wait takes none', async () => {
  const join = bench();
  const abort = new AbortController();
  const first = await join();
  const [cancelled, second, third] = [join(abort.signal), join(), join()];
  abort.abort();
  await expect(cancelled).rejects.toMatchObject({ code: 'cancelled' });
  await expect(join(abort.signal)).rejects.toMatchObject({ code: 'cancelled' });
  first.end();
  const turn = await second;
  expect(await waits(third)).toBe(true);
  turn.end();
  await third;
});

test('a command gives up its slot while it sleeps, and takes one again when it works', async () => {
  const join = bench();
  const first = await join();
  first.onLook(false);
  (await join()).end();
  for (let look = 0; look < 3; look++) first.onLook(true);
  const next = join();
  expect(await waits(next)).toBe(true);
  first.end();
  await next;
});

test('a command waits while memory is short', async () => {
  let short = true;
  const turn = bench({ isMemoryShort: () => short })();
  expect(await waits(turn)).toBe(true);
  short = false;
  await turn;
});

test('a queue that stands still lets one through, unless a busy command may yet free memory', async () => {
  let short = false;
  const join = bench({ patienceMs: 20, isMemoryShort: () => short });
  const spinning = [await join(), await join()];
  short = true;
  const next = join();
  expect(await waits(next)).toBe(true);
  for (const turn of spinning) turn.onLook(false);
  await next;
});
