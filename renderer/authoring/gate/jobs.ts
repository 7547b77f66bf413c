import { create } from 'zustand';
import type { GateEvent } from '#shared/contract/authoring';

/** The host keeps a failed test's whole output as the failure's trace; this only bounds what is drawn. */
const MOST_OUTPUT_CHARACTERS = 200_000;

export type Stage = Extract<GateEvent, { kind: 'stage' }>['stage'];
export type Done = Extract<GateEvent, { kind: 'done' }>;
export type Ending = Done | { kind: 'cancelled' } | { kind: 'failed'; error: unknown };

/** One test or publication, which is under way until it has an `ending`. */
export type GateJob = { goal: 'test' | 'publish'; stage: Stage; output: string; ending?: Ending; cancel(): void };

/** They live outside any page, so that leaving the page does not stop one. */
const useGateJobs = create<Record<string, GateJob>>(() => ({}));

export const useGateJob = (key: string): GateJob | undefined => useGateJobs((jobs) => jobs[key]);

export const isUnderWay = (job?: GateJob): boolean => job !== undefined && job.ending === undefined;

/** Starts a test or publication, and keeps its events as the job under `key`. */
export async function runGateJob(
  key: string,
  goal: GateJob['goal'],
  request: (signal: AbortSignal) => Promise<AsyncIterable<GateEvent>>,
): Promise<Ending | undefined> {
  const controller = new AbortController();
  let job: GateJob = { goal, stage: 'validate', output: '', cancel: () => controller.abort() };
  function update(change: Partial<GateJob>): void {
    job = { ...job, ...change };
    useGateJobs.setState({ [key]: job });
  }

  update({});
  try {
    for await (const event of await request(controller.signal)) {
      if (event.kind === 'stage') update({ stage: event.stage });
      else if (event.kind === 'output') update({ output: (job.output + event.text).slice(-MOST_OUTPUT_CHARACTERS) });
      else update({ ending: event });
    }
    controller.signal.throwIfAborted();
  } catch (error) {
    update({
      ending: job.ending ?? (controller.signal.aborted ? { kind: 'cancelled' } : { kind: 'failed', error }),
    });
  }
  return job.ending;
}
