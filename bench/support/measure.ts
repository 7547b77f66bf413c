/** One timed attempt, in milliseconds. Whatever it does before it starts its clock is not counted. */
export type Contender = () => Promise<number>;

/** A line of the table. */
export interface Result {
  work: string;
  ours: string;
  beside: string;
  ratio: string;
  target: string;
  met: boolean;
}

export type Timing = [label: string, ms: number];

const ROUNDS = Number(process.env.BENCH_ROUNDS) || 7;

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Each round runs every contender once, so that a slow spell of the machine falls on all. The first is discarded. */
export async function interleave<Name extends string>(
  contenders: Record<Name, Contender>,
  rounds = ROUNDS,
): Promise<Record<Name, number>> {
  const samples = Object.entries<Contender>(contenders).map(([name, run]) => ({ name, run, times: [] as number[] }));
  for (let round = 0; round <= rounds; round++) for (const { run, times } of samples) times.push(await run());
  return Object.fromEntries(samples.map(({ name, times }) => [name, median(times.slice(1))])) as Record<Name, number>;
}

export const inMs = (ms: number): string => `${ms.toLocaleString('en', { maximumSignificantDigits: 3 })} ms`;

const compared = (work: string, ours: number, [label, ms]: Timing): Pick<Result, 'work' | 'ours' | 'beside'> => ({
  work,
  ours: inMs(ours),
  beside: `${label}: ${inMs(ms)}`,
});

export function faster(work: string, ours: number, peer: Timing, times: number): Result {
  const ratio = peer[1] / ours;
  const verdict = { ratio: `${ratio.toFixed(1)}× as fast`, target: `${times}× or more`, met: ratio >= times };
  return { ...compared(work, ours, peer), ...verdict };
}

export function within(work: string, ours: number, baseline: Timing, times: number): Result {
  const ratio = ours / baseline[1];
  const verdict = { ratio: `${ratio.toFixed(1)}× its time`, target: `${times}× or less`, met: ratio <= times };
  return { ...compared(work, ours, baseline), ...verdict };
}

export function under(work: string, value: number, limit: number, unit: string): Result {
  const ours = `${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ${unit}`;
  return { work, ours, beside: '', ratio: '', target: `under ${limit} ${unit}`, met: value < limit };
}
