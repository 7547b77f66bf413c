import type { Run, RunStatus } from '#shared/contract/runs';
import type { Snapshot } from '#shared/formats/format';
import { stringifyJson } from '#shared/json';
import type { ReceivedSignal } from '#shared/run-context';
import type { Foundation } from '../../../foundation';
import { pieceSaver } from '../../../store/content';
import { loadSnapshot } from '../../../store/snapshots';
import { type Ending, lineageOf, rootIdOf, type StepWait } from '../../core/records';
import { findSyncState, replaceStep, type SyncState, saveSyncState } from '../../store/mirrors';
import { insertMark } from '../../store/pasts';
import {
  addArtifacts,
  changeRun,
  insertRun,
  readRun,
  type StoredRun,
  setError,
  unfinishedUnder,
} from '../../store/runs';
import { forgetSignal } from '../../store/signals';
import { findStep } from '../../store/steps';
import { finish } from '../../store/transitions';
import { createAnnouncer } from '../../views/announce';
import type { Page } from '../pages';
import type { Entry } from '../protocol';

const UNSENT: SyncState = { revision: 0, handovers: 0 };

/**
 * Keeps a copy of each remote run in the local engine's tables, so that whatever reads runs need not know where they
 * live. Every id is that of a root run, which stands for its children too.
 */
export interface Mirror {
  syncState(id: string): SyncState;
  note(id: string, change: Partial<SyncState>): void;
  /** Has the run start a new workflow, from what is here. Call within a transaction. */
  startOver(id: string): void;
  /** Entries that are already here are passed over, so two processes may follow one run. */
  apply(id: string, entries: Entry[], live: Page['live']): void;
  /** For a run whose workflow ended without saying so. */
  end(id: string, ending: Ending): void;
  describe(run: StoredRun): Run['remote'];
}

export function openMirror({ db, events, platform }: Pick<Foundation, 'db' | 'events' | 'platform'>): Mirror {
  const announce = createAnnouncer(platform);
  const syncState = (id: string): SyncState => findSyncState(db, id) ?? UNSENT;

  function note(id: string, change: Partial<SyncState>): void {
    const before = syncState(id);
    if (Object.entries(change).every(([name, value]) => before[name as keyof SyncState] === value)) return;
    db.transaction(() => saveSyncState(db, id, { ...syncState(id), ...change }));
    if ('notice' in change) events.changed('runs', id);
  }

  function applyStart(
    root: StoredRun,
    { run, values }: Entry & { kind: 'start' },
    loaded: Map<string, Snapshot>,
  ): void {
    const { id, ancestors, snapshotId, createdAt } = run;
    insertRun(db, { ...values, id, ancestors, snapshot: loadSnapshot(db, snapshotId, loaded), remote: root.remote });
    changeRun(db, id, { createdAt, startedAt: createdAt });
  }

  function applyRun({ run, output, error }: Entry & { kind: 'run' }): void {
    const { id, status, finishedAt, usage, cancelTurn, cancelling } = run;
    // A cancel that was given here may still be on its way.
    changeRun(db, id, { usage, cancelTurn, ...(cancelling && { cancelling }) });
    if (finishedAt === undefined) setError(db, id, error);
    else finish(db, id, { status: status as Ending['status'], output, error }, finishedAt);
  }

  /** Returns what the step has begun to wait for. */
  function applyStep({ step, formerNumber = step.number }: Entry & { kind: 'step' }): StepWait | undefined {
    const earlier = findStep(db, step.runId, formerNumber, 'wait, reply');
    const sameWait = earlier !== undefined && stringifyJson(earlier.wait ?? null) === stringifyJson(step.wait ?? null);
    // A reply that was given here may still be on its way, and must not be cleared.
    const reply = step.reply ?? (sameWait ? earlier.reply : undefined);
    replaceStep(db, { ...step, reply }, formerNumber);
    const taken = step.kind === 'signal' && !earlier?.reply && reply && 'value' in reply ? reply.value : undefined;
    if (taken) forgetSignal(db, readRun(db, step.runId), taken as ReceivedSignal);
    if (step.artifacts) addArtifacts(db, readRun(db, step.runId), step.artifacts);
    return sameWait || reply || step.finishedAt !== undefined ? undefined : step.wait;
  }

  function applyStatuses(statuses: Record<string, RunStatus>): string[] {
    return Object.entries(statuses).flatMap(([id, status]) => {
      const run = readRun(db, id);
      if (run.status === status || run.finishedAt !== undefined) return [];
      changeRun(db, id, { status });
      return [id];
    });
  }

  function changed(runIds: string[]): void {
    const withAncestors = [...new Set(runIds)].flatMap((id) => lineageOf(readRun(db, id)));
    for (const id of new Set(withAncestors)) events.changed('runs', id);
  }

  const runIdsOf = (entry: Entry): string[] => {
    if (entry.kind === 'piece' || entry.kind === 'mark') return [];
    return [entry.kind === 'step' ? entry.step.runId : entry.run.id];
  };

  return {
    syncState,
    note,
    startOver: (id) => saveSyncState(db, id, { ...UNSENT, handovers: syncState(id).handovers + 1 }),
    apply(id, entries, live) {
      const waits: [runId: string, wait: StepWait][] = [];
      const touched = db.transaction(() => {
        const root = readRun(db, id);
        const { revision } = syncState(id);
        const fresh = entries.filter((entry) => entry.revision > revision);
        const loaded = new Map<string, Snapshot>();
        for (const entry of fresh) {
          if (entry.kind === 'start') applyStart(root, entry, loaded);
          if (entry.kind === 'run') applyRun(entry);
          if (entry.kind === 'piece') pieceSaver(db, id)(entry.digest, entry.text);
          if (entry.kind === 'mark') insertMark(db, id, entry.mark);
          const wait = entry.kind === 'step' && applyStep(entry);
          if (wait) waits.push([entry.step.runId, wait]);
        }
        note(id, { revision: fresh.at(-1)?.revision ?? revision });
        // Statuses from before the latest reply arrived, or before what is already here, are out of date.
        const isCurrent = live && live.heard >= root.arrivals && live.revision >= revision;
        return [...fresh.flatMap(runIdsOf), ...(isCurrent ? applyStatuses(live.statuses) : [])];
      });
      changed(touched);
      for (const [runId, wait] of waits) announce(readRun(db, runId).program, wait);
    },
    end(id, ending) {
      const ended = db.transaction(() => {
        const ids = unfinishedUnder(db, readRun(db, id)).map((run) => run.id);
        for (const runId of ids.toReversed()) finish(db, runId, ending);
        return ids;
      });
      changed(ended);
    },
    describe(run) {
      if (!run.remote) return undefined;
      const { address, taskQueue } = run.remote.server;
      return { address, taskQueue, notice: run.finishedAt === undefined ? syncState(rootIdOf(run)).notice : undefined };
    },
  };
}
