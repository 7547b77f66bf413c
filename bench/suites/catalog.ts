import { appendFileSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type App, withApp } from '../support/app';
import { interleave, median, type Result, timed, under, within } from '../support/measure';
import { writeCheckout } from '../support/programs';

const COUNT = 10_000;
/** Past the watcher's own delay, so that a scan which it starts is not charged to the next contender. */
const QUIET_MS = 1500;

function walk(folder: string, visit: (file: string) => unknown): void {
  for (const child of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, child.name);
    if (child.isDirectory()) walk(path, visit);
    else visit(path);
  }
}

/** Binds the checkout in an empty data folder, while listing as the window does. */
async function listFirst(
  { client, catalog, until, probe }: App,
  path: string,
): Promise<Record<'all' | 'first' | 'stall' | 'memory', number>> {
  const starters = (await catalog({ refresh: true })).programs.length;
  await probe('watch');
  const start = performance.now();
  let first: number | undefined;
  const listed = until(async () => {
    const { programs, scanning } = await catalog();
    if (programs.length > starters) first ??= performance.now() - start;
    return !scanning && programs.length === starters + COUNT && programs;
  });
  const [programs] = await Promise.all([listed, client.sources.bindFolder({ path })]);
  const all = performance.now() - start;
  const broken = programs.find(({ obstacle }) => obstacle?.code === 'invalid');
  if (broken) throw new Error(`${broken.name}: ${broken.obstacle?.message}`);
  const { longestStallMs, residentBytes } = await probe('report');
  return { all, first: first ?? all, stall: longestStallMs, memory: residentBytes / 1e6 };
}

async function firstListing(checkout: string): Promise<Result[]> {
  const scans: Awaited<ReturnType<typeof listFirst>>[] = [];
  async function ours(): Promise<number> {
    const scan = await withApp((app) => listFirst(app, checkout));
    scans.push(scan);
    return scan.all;
  }
  const times = await interleave({ ours, read: () => timed(() => walk(checkout, readFileSync)) }, 3);
  return [
    within('First listing of 10,000 programs', times.ours, ['reading their files', times.read], 5),
    under('Its first rows', median(scans.map(({ first }) => first)), 1000, 'ms'),
    under('Its longest stall of the event loop', median(scans.map(({ stall }) => stall)), 50, 'ms'),
    under('Host memory just after it', median(scans.map(({ memory }) => memory)), 250, 'MB'),
  ];
}

async function refreshes({ client, catalog }: App, checkout: string): Promise<Result[]> {
  await client.sources.bindFolder({ path: checkout });
  const file = join(
    checkout,
    'team0',
    readdirSync(join(checkout, 'team0')).find((name) => name.endsWith('.oaf')) ?? '',
  );
  const refresh = (): Promise<number> => timed(() => catalog({ refresh: true }));
  const { unchanged, changed, stats } = await interleave({
    unchanged: refresh,
    changed() {
      appendFileSync(file, '// Edited.\n');
      return refresh().finally(() => delay(QUIET_MS));
    },
    stats: () => timed(() => walk(checkout, lstatSync)),
  });
  return [
    within('Refresh with no change', unchanged, ['a stat walk', stats], 2),
    within('Refresh with one change', changed, ['a stat walk', stats], 2),
  ];
}

export async function catalog(): Promise<Result[]> {
  const checkout = await writeCheckout(COUNT);
  return [...(await firstListing(checkout)), ...(await withApp((app) => refreshes(app, checkout)))];
}
