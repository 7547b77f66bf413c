import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { Host } from '#host/host';
import { inMs, interleave, type Result, timed, under, within } from '../support/measure';
import { withHost } from '../support/programs';
import { scratchFolder } from '../support/scratch';

const FILES = 20_000;
const FILES_PER_FOLDER = 20;

const PROGRAM = `import { bash } from 'repertoire/program';

/** Changes one file. */
export default async function () {
  await bash('echo line >> log.txt');
}
`;

/** 2 kB each, no two alike. */
function checkout(): string {
  const files = Array.from({ length: FILES }, (_, index) => {
    const folder = Math.floor(index / FILES_PER_FOLDER);
    return [`part${folder % 30}/module${folder}/file${index}.ts`, `// ${index}\n`.padEnd(2_000, 'x')];
  });
  return scratchFolder({ ...Object.fromEntries(files), '.gitignore': 'dist/\ncoverage/\n*.log\n' });
}

function statWalk(folder: string): void {
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (lstatSync(path).isDirectory()) statWalk(path);
  }
}

async function measure({ runs, changes }: Host): Promise<Result[]> {
  const program = { path: join(scratchFolder({ 'one.program.ts': PROGRAM }), 'one.program.ts') };
  async function commandIn(workdir: string): Promise<number> {
    let id = '';
    const ms = await timed(async () => {
      ({ id } = await runs.start({ program, input: {}, workdir, allow: ['command'] }));
      await runs.settled(id);
    });
    if ((await changes.list({ id })).length !== 1) throw new Error('The change was not recorded.');
    return ms;
  }

  const [small, large] = [scratchFolder(), checkout()];
  await commandIn(small);
  const pauses = monitorEventLoopDelay({ resolution: 1 });
  pauses.enable();
  const first = await commandIn(large);
  pauses.disable();
  const { alone, among, walk } = await interleave({
    alone: () => commandIn(small),
    among: () => commandIn(large),
    walk: () => timed(() => statWalk(large)),
  });
  const ratio = `${((first - alone) / walk).toFixed(1)}× its time`;
  return [
    within('What 20,000 files add to a command', among - alone, ['a stat walk', walk], 2),
    {
      ...under('The same, for the first, which copies 40 MB', first - alone, 5_000, 'ms'),
      beside: `a stat walk: ${inMs(walk)}`,
      ratio,
    },
    under('The longest pause of the host meanwhile', pauses.max / 1e6, 100, 'ms'),
  ];
}

export const changes = (): Promise<Result[]> => withHost(measure);
