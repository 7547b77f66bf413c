// A measurement, not a test: npm run test:temporal -- --mode throughput
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../files';
import { startMockProvider } from '../mock-provider';
import { append, colossus, oaf, python } from '../programs';
import { programPath } from '../runs';
import { clientOf, flagsFor, operatorOf, ownServer, spawnWorker } from './team';

const ROUNDS = Number(process.env.BENCH_ROUNDS) || 3;
const WRITES = 10;
const MODEL_MS = 10_000;

const WORKLOADS = [
  {
    name: `50 Colossus runs of ${WRITES} writes`,
    runs: 50,
    effects: WRITES,
    files: colossus(
      'writes',
      Array.from({ length: WRITES }, (_, index) => append(`line${index}`)),
    ),
  },
  {
    name: `25 Python runs of ${WRITES} writes`,
    runs: 25,
    effects: WRITES,
    files: python(
      'writes',
      `for _ in range(${WRITES}):`,
      '    write("log.txt", "line\\n", mode="append")',
      'return task',
    ),
  },
  { name: `400 OAF runs of one ${MODEL_MS / 1000} s model request`, runs: 400, effects: 1, files: oaf('asks') },
];

const rows: string[] = [];

/** From the first start to the last result, with the runs started as fast as one client can. */
test.for(WORKLOADS.flatMap((workload) => [1, 2].map((workers) => ({ ...workload, workers }))))(
  '$name on $workers',
  { timeout: 3_600_000 },
  async ({ name, runs, effects, files, workers }) => {
    const { server } = await ownServer({ database: join(tempFolder(), 'temporal.db') });
    const mock = await startMockProvider(() => ({ text: 'Hello.', hold: delay(MODEL_MS) }));
    onTestFinished(mock.close);
    const workdir = tempFolder();
    const flags = [...flagsFor(server), '--workdir', workdir, '--ceiling', 'write,model'];
    await Promise.all(Array.from({ length: workers }, () => spawnWorker(flags, { env: mock.env() })));
    const host = await clientOf(server);
    const operator = operatorOf(server);
    const request = {
      program: { path: programPath(files) },
      input: { task: 'Go' },
      workdir,
      allow: ['write' as const],
    };

    async function seconds(count: number) {
      const start = performance.now();
      const ids: string[] = [];
      while (ids.length < count) ids.push((await host.runs.start(request)).id);
      for (const id of ids) await operator.result(id);
      const taken = (performance.now() - start) / 1000;
      for (const id of ids) expect((await host.runs.settled(id)).status).toBe('completed');
      return taken;
    }

    await seconds(10);
    const times: number[] = [];
    while (times.length < ROUNDS) times.push(await seconds(runs));
    const median = times.toSorted((a, b) => a - b)[ROUNDS >> 1] as number;
    const figures = [median, runs / median, (runs * effects) / median].map((figure) => figure.toFixed(1));
    rows.push(`| ${name} | ${workers} | ${figures.join(' | ')} |`);
  },
);

afterAll(() => {
  const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`;
  const head = ['| Work | Workers | Seconds | Runs a second | Effects a second |', '| --- | --- | --- | --- | --- |'];
  process.stdout.write(`\n${[machine, '', ...head, ...rows].join('\n')}\n\n`);
});
