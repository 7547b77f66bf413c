import { setTimeout as delay } from 'node:timers/promises';
import type { Host } from '#host/host';
import { type App, withApp } from '../support/app';
import { repertoire } from '../support/commands';
import { type Contender, interleave, type Result, timed, under, within } from '../support/measure';
import { appendsInPython, appendsInYaml, withHost, writeCheckout } from '../support/programs';
import { scratchFolder } from '../support/scratch';

const AT_ONCE = 200;
const HISTORY = 10_000;
const IDLE_MS = 20_000;

/** A waiting run holds no process, so its answer makes the engine replay it from the top. */
function resumeAfter({ runs }: Host, steps: number): Contender {
  const request = appendsInPython(steps, { pause: true });
  return async () => {
    const { id } = await runs.settled((await runs.start({ ...request, workdir: scratchFolder() })).id);
    return timed(async () => {
      await runs.answer({ id, answer: 'yes' });
      if ((await runs.settled(id)).status !== 'completed') throw new Error('The run did not complete.');
    });
  };
}

async function resume(host: Host): Promise<Result> {
  const { short, long } = await interleave({ short: resumeAfter(host, 1000), long: resumeAfter(host, 10_000) }, 3);
  return within('Resume of a 10,000-step run', long, ['1,000 steps', short], 12);
}

async function manyAtOnce({ client, complete, until, probe }: App): Promise<Result[]> {
  const kinds = [appendsInYaml(20), appendsInPython(20)];
  for (const request of kinds) await complete(request);
  const requests = Array.from({ length: AT_ONCE / kinds.length }, () =>
    kinds.map((request) => ({ ...request, workdir: scratchFolder() })),
  ).flat();
  await probe('watch');
  let slowest = 0;
  const started = Promise.all(requests.map((request) => client.runs.start(request)));
  const finished = await until(async () => {
    const start = performance.now();
    const runs = await client.runs.list({ limit: AT_ONCE + kinds.length });
    slowest = Math.max(slowest, performance.now() - start);
    return runs.length > AT_ONCE + 1 && runs.every(({ finishedAt }) => finishedAt) && runs;
  });
  await started;
  const { longestStallMs } = await probe('report');
  const completed = finished.slice(0, AT_ONCE).filter(({ status }) => status === 'completed').length;
  const work = '200 runs at once, half in Python';
  return [
    { work, ours: `${completed} completed`, beside: '', ratio: '', target: 'all', met: completed === AT_ONCE },
    under('The slowest listing of runs meanwhile', slowest, 1000, 'ms'),
    under('The longest stall meanwhile', longestStallMs, 50, 'ms'),
  ];
}

async function atRest(): Promise<Result[]> {
  const home = scratchFolder();
  await repertoire(home, ['sources', 'bind', await writeCheckout(HISTORY), '--authorize']);
  const request = appendsInYaml(3);
  await withHost(async ({ runs }) => {
    for (let count = 0; count < HISTORY; count++) await runs.settled((await runs.start(request)).id);
  }, home);
  return withApp(async ({ client, catalog, probe }) => {
    await Promise.all([catalog({ refresh: true }), client.runs.list({}), client.runs.inbox(), client.system.watch()]);
    const before = await probe('report');
    await delay(IDLE_MS);
    const after = await probe('report');
    const resident = Math.max(before.residentBytes, after.residentBytes);
    return [
      under('Host memory with 10,000 programs and 10,000 past runs', resident / 1e6, 250, 'MB'),
      under('Its CPU while idle', (100 * (after.cpuMs - before.cpuMs)) / IDLE_MS, 1, '%'),
    ];
  }, home);
}

export async function runs(): Promise<Result[]> {
  return [await withHost(resume), ...(await withApp(manyAtOnce)), ...(await atRest())];
}
