import { once } from 'node:events';
import { type JsonObject, valueAt } from '#shared/json';
import { pinOf } from '../catalog/pinning/freeze';
import type { Foundation } from '../foundation';
import type { Runs } from '../runs';
import { readRun } from '../runs/store/runs';
import { loadSnapshot } from '../store/snapshots';

const REPORTED_STEPS = 1000;

/** Drives a run that was left, and reports on it. One that is under way, as the caller's own is, is only reported. */
export async function resumeRun(
  { db, runs }: Pick<Foundation, 'db'> & { runs: Runs },
  id: string,
  signal: AbortSignal,
): Promise<JsonObject> {
  if ((await runs.show({ id })).status !== 'running') {
    const takeBack = runs.lendRoom(id);
    const settled = runs.resume({ id }).then(() => runs.settled(id));
    await Promise.race([settled, once(signal, 'abort')]).finally(takeBack);
    signal.throwIfAborted();
  }
  const { status, program, revision = null, input, output = null, error, stepCount } = await runs.show({ id });
  const { dependencies } = loadSnapshot(db, readRun(db, id).snapshotId);
  const steps = await runs.steps({ id, limit: REPORTED_STEPS });
  return {
    ...{ status, run_id: id, task: valueAt(input, '/task') ?? input, project_id: program, project_revision: revision },
    workflow_dependencies: Object.fromEntries([...dependencies].map(([name, snapshot]) => [name, pinOf(snapshot)])),
    items: steps.map(({ key, label, status }) => ({ key, label, status })),
    ...(stepCount > steps.length && { items_left_out: stepCount - steps.length }),
    summary: error?.message ?? `The run of ${program} is ${status}.`,
    result: output,
  };
}
