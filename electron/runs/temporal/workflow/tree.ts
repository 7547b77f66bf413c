import type { RunStatus } from '#shared/contract/runs';
import type { Snapshot } from '#shared/formats/format';
import { snapshotId } from '#shared/formats/snapshot';
import { type Drive, drive } from '../../core/drive';
import { CANCELLED, type Conclusion, endingByError } from '../../core/endings';
import { lineageOf, parentIdOf, type RunRecord } from '../../core/records';
import type { Admission } from '../activities';
import type { ActivityGate } from './activity-gate';
import { portsFor, programFor, type TreeContext } from './ports';
import { createSignInWatch } from './sign-ins';
import type { WorkflowState } from './state';
import { pastStore } from './stores';

/** When a run and its children differ, it shows the first of these that any has. */
const PRECEDENCE: RunStatus[] = ['running', 'uncertain', 'waiting'];

/**
 * A run and its children. They share one workflow, as they share their consent and their signals. A driver that waits
 * is not dropped as on the local engine: Temporal puts the whole workflow to sleep.
 */
export interface Tree extends Pick<TreeContext, 'advance'> {
  /** Drives every run that has not ended and is not interrupted. Until then, nothing moves. */
  start(snapshots: Snapshot[], admission: Admission): void;
  /** Of the runs that have not ended. */
  statuses(): Record<string, RunStatus>;
  fail(error: unknown): void;
}

export function createTree(state: WorkflowState, gate: ActivityGate): Tree {
  const drives = new Map<string, Drive>();
  let context: TreeContext | undefined;

  function conclude(runId: string, { status, ...result }: Conclusion): void {
    drives.delete(runId);
    delete state.unmirrored.codeReplies[runId];
    state.changeRun(runId, { status, finishedAt: status === 'interrupted' ? undefined : Date.now() }, result);
    drives.get(parentIdOf(state.run(runId)) ?? '')?.wake();
  }

  function launch(started: TreeContext, { id, snapshotId: pinnedId }: RunRecord): void {
    state.changeRun(id, { status: 'running' }, {});
    const driving = drive(portsFor(started, id), id, programFor(started, id, pinnedId), () => {
      if (drives.get(id) === driving && driving.concluded) conclude(id, driving.conclusion());
    });
    drives.set(id, driving);
  }

  function move(runId: string): void {
    const run = state.run(runId);
    const driving = drives.get(runId);
    if (driving) driving.wake();
    else if (run.finishedAt !== undefined) return;
    else if (run.cancelling && state.steps(runId).length === 0) conclude(runId, CANCELLED);
    else if (context) launch(context, run);
  }

  function advance(change: () => string[]): void {
    // After the caller's own next move, which may be to park the very call that this wakes.
    for (const runId of change()) void Promise.resolve(runId).then(move);
  }

  function ownStatus({ id }: RunRecord): RunStatus {
    const rest = drives.get(id)?.rest();
    if (!rest) return 'running';
    return rest.uncertain ? 'uncertain' : 'waiting';
  }

  return {
    advance,
    start(snapshots, admission) {
      const pinned = new Map(
        snapshots.map((snapshot, position) => [
          snapshotId(snapshot),
          { snapshot, definition: admission.definitions[position] },
        ]),
      );
      const past = pastStore(state);
      context = { state, gate, admission, pinned, advance, past: () => past, watchSignIn: createSignInWatch() };
      for (const { id, status, cancelling } of state.unfinished()) if (status !== 'interrupted' || cancelling) move(id);
    },
    statuses() {
      const statuses: Record<string, RunStatus> = {};
      const runs = state.unfinished();
      for (const run of runs.filter(({ status }) => status !== 'interrupted')) {
        const own = ownStatus(run);
        for (const id of lineageOf(run)) {
          statuses[id] = PRECEDENCE.find((status) => status === own || status === statuses[id]) ?? own;
        }
      }
      for (const { id, status } of runs) if (status === 'interrupted') statuses[id] = status;
      return statuses;
    },
    fail(error) {
      for (const { id } of state.unfinished().reverse()) {
        const driving = drives.get(id);
        if (driving) driving.fail(error);
        else if (state.run(id).finishedAt === undefined) conclude(id, endingByError(error));
      }
    },
  };
}
