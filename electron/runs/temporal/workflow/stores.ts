// The core's storage ports, on a workflow's memory.
import { uuid4 } from '@temporalio/workflow';
import { addUsage, NO_USAGE } from '#shared/agents/usage';
import { snapshotId } from '#shared/formats/snapshot';
import { signalAddress } from '../../core/calls/waits';
import type { JournalStore, PastStore, RunStore } from '../../core/ports';
import { lineageOf, type StepRecord } from '../../core/records';
import type { WorkflowState } from './state';

/** In the form that the local engine's ids have. */
const newRunId = (): string => uuid4().replaceAll('-', '').slice(-16);

export function runStore(state: WorkflowState): RunStore {
  return {
    run: state.run,
    values: state.values,
    grants: () => state.unmirrored.grants,
    reply: (runId, number) => state.step(runId, number)?.reply,
    storeReply(runId, number, reply) {
      const step = state.step(runId, number);
      if (step && !step.reply) state.writeStep(step, { reply });
    },
    insertRun({ snapshot, ancestors = [], ...values }) {
      const { name: program, format, digest, revision } = snapshot;
      const identity = {
        id: newRunId(),
        ancestors,
        program,
        format,
        digest,
        revision,
        snapshotId: snapshotId(snapshot),
      };
      state.addRun(
        { ...identity, status: 'queued', createdAt: Date.now(), startedAt: Date.now(), cancelling: false },
        values,
      );
      return identity.id;
    },
    // Its children follow when it stops the calls that wait for them.
    requestCancel(id) {
      if (!state.unfinished().some((run) => run.id === id && !run.cancelling)) return [];
      state.changeRun(id, { cancelling: true });
      return [id];
    },
    findSignal(runIds, filter) {
      const { signals } = state.unmirrored;
      const found = signals.find(
        ({ runId, signal }) => runIds.includes(runId) && signalAddress(signal) === signalAddress(filter),
      );
      return found && { signal: found.signal, consume: () => void signals.splice(signals.indexOf(found), 1) };
    },
  };
}

export function pastStore(state: WorkflowState): PastStore {
  const hasHold = ({ wait, finishedAt }: StepRecord): boolean =>
    wait?.kind === 'consent' && wait.held !== undefined && finishedAt === undefined;
  return {
    calls: () => state.unmirrored.past ?? [],
    readPiece: state.piece,
    marksFrom: state.marksFrom,
    addMark: state.addMark,
    runsWithHolds: () => state.unfinished().flatMap(({ id }) => (state.steps(id).some(hasHold) ? [id] : [])),
  };
}

export function journalStore(state: WorkflowState, runId: string): JournalStore {
  const step = (number: number): StepRecord => state.step(runId, number) as StepRecord;
  return {
    recorded: () => state.steps(runId).sort((a, b) => a.attempt - b.attempt),
    step,
    result: step,
    readPiece: state.piece,
    savePiece: state.addPiece,
    addStep: (added) => state.writeStep(added),
    changeStep: (number, change) => state.writeStep(step(number), change),
    // The mirror gathers the artifacts from the steps.
    account({ usage }) {
      if (!usage) return;
      for (const id of lineageOf(state.run(runId))) {
        state.changeRun(id, { usage: addUsage(state.run(id).usage ?? NO_USAGE, usage) });
      }
    },
    recordCancel: (cancelTurn) => state.changeRun(runId, { cancelTurn }),
    // A workflow task is all or nothing, and is on disk before any of its activities starts.
    durable: async () => {},
    atomically: (work) => work(),
  };
}
