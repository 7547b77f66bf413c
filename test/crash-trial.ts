import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Host } from '#host/host';
import type { Run, Wait } from '#shared/contract/runs';
import { BROKEN, EFFECTS, LINE, MENDED, PROGRAMS } from './crash-programs';
import { logOf, programPath } from './runs';

// What the crash tests of both engines share: when to kill, what a person does afterwards, and what must hold.

/** A kill comes `ms` after so many more effects. With none, it comes while a run is being taken up again. */
export type Moment = { effects: number; ms: number };

const MOMENT = fc.oneof(
  { weight: 3, arbitrary: fc.record({ effects: fc.integer({ min: 1, max: 3 }), ms: fc.integer({ min: 0, max: 30 }) }) },
  { weight: 1, arbitrary: fc.record({ effects: fc.constant(0), ms: fc.integer({ min: 0, max: 800 }) }) },
);

/** A kill that hit is done. One that came too late comes sooner next time, or on a fast machine it would never hit. */
export function countKill(moments: Moment[], hasHit: boolean) {
  if (hasHit) moments.shift();
  else if (moments.length > 0) moments[0].ms = Math.floor(moments[0].ms / 2);
}

/** With `after`, it continues a run of the program at that path. */
export type Job = { path: string; after?: string };

/** Runs programs to their end, one at a time, and passes each attempt at a kill to `countKill`. */
export type Lane = (job: Job, moments: Moment[]) => Promise<Run>;

/** Counts an event for the report. */
export type Tally = (event: string) => void;

/** What a person decides, who looks in log.txt to tell whether an uncertain effect happened. */
export function resolutionOf({ preview }: Wait & { kind: 'uncertain' }, run: Run) {
  if (!logOf(run).includes(String(LINE.exec(preview.text)))) return { as: 'retry' } as const;
  return { as: 'done', result: preview.text.includes('echo') ? '' : 'Appended to log.txt.' } as const;
}

const finishedSteps = ({ steps, children }) => [
  ...steps.filter(({ status }) => status === 'completed'),
  ...children.flatMap(finishedSteps),
];

export type Audit = (host: Pick<Host, 'runs'>, run: Run) => Promise<void>;

/** Gives a check of one run, which holds it to its log and to what the check saw of it before. */
export function createAudit(): Audit {
  let earlier = [];
  return async ({ runs }, run) => {
    const finished = finishedSteps(await runs.export({ id: run.id }));
    expect(finished, 'no finished step is lost').toEqual(expect.arrayContaining(earlier));
    earlier = finished;
    const log = logOf(run);
    expect(log, 'no effect is repeated').toEqual([...new Set(log)]);
    const effects = finished.filter(({ kind }) => kind === 'effect');
    const lines = effects.map(({ input }) => String(LINE.exec(JSON.stringify(input))));
    expect(log, 'every finished effect happened').toEqual(expect.arrayContaining(lines));
  };
}

/** What a run has done and given, without the ids of its children. */
const resultOf = (run: Run) => ({
  status: run.status,
  error: run.error,
  reused: run.reused,
  effects: logOf(run).sort(),
  output: JSON.stringify(run.output)?.replace(/"run_id":"\w+"/g, ''),
});

interface Trial {
  /** Unless CRASH_KILLS and CRASH_LANES say otherwise. Lanes share nothing, and run side by side. */
  kills: number;
  lanes: number;
  /** Gives the function that opens a lane. */
  prepare(tally: Tally): Promise<() => Promise<Lane>>;
}

/** Fewer kills than this in a lane would leave most of its one run unbroken. */
const LEAST_KILLS_IN_LANE = 3;

export function crashTest(trial: Trial) {
  const { CRASH_KILLS = trial.kills, CRASH_LANES = trial.lanes, CRASH_SEED = 1 } = process.env;
  const [kills, seed] = [Number(CRASH_KILLS), Number(CRASH_SEED)];
  const width = Math.min(Number(CRASH_LANES), Math.ceil(kills / LEAST_KILLS_IN_LANE));
  const timeout = 300_000 + kills * 30_000;

  test(`${kills} kills repeat no effect, lose no step and change no result`, { timeout }, async () => {
    const counts: Record<string, number> = {};
    const tally = (event: string, more = 1) => {
      counts[event] = (counts[event] ?? 0) + more;
    };
    const lanes = await Promise.all(Array.from({ length: width }, await trial.prepare(tally)));
    const jobs = PROGRAMS.map((files) => ({
      path: programPath(files),
      after: files === MENDED ? programPath(BROKEN) : undefined,
    }));
    const unbroken = [];
    for (const job of jobs) unbroken.push(resultOf(await lanes[0](job, [])));
    expect(unbroken).toMatchObject(EFFECTS.map((length) => ({ status: 'completed', effects: { length } })));

    const moments = fc.sample(MOMENT, { seed, numRuns: kills, unbiased: true });
    const shares = lanes.map((_, lane) => moments.filter((_, index) => index % width === lane));
    const driving = lanes.map(async (finishRun, lane) => {
      for (let turn = Math.floor((lane * jobs.length) / width); shares[lane].length > 0; turn++) {
        const result = resultOf(await finishRun(jobs[turn % jobs.length], shares[lane]));
        expect(result).toEqual(unbroken[turn % jobs.length]);
        tally('runs');
        tally('effects', result.effects.length);
      }
    });
    // After a failure the other lanes finish their runs, so that none starts a process once the test has ended.
    await Promise.all(driving).finally(() => {
      for (const share of shares) share.length = 0;
      return Promise.allSettled(driving);
    });
    console.info({ kills, seed, lanes: width, ...counts });
  });
}
