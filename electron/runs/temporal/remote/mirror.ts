import type { TemporalServer } from '#shared/contract/engines';
import type { Artifact, Run, RunStatus } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import type { Snapshot } from '#shared/formats/format';
import type { Foundation } from '../../../foundation';
import type { SqlValue } from '../../../store/database';
import { type Ending, finish } from '../../store/leases';
import { insertRun, lineageOf, type RunRow, readRun, unfinishedUnder } from '../../store/runs';
import { loadSnapshot } from '../../store/snapshots';
import { readStep, type StepRow, type StepWait } from '../../store/steps';
import { fromColumn } from '../../values';
import { createAnnouncer } from '../../views/announce';
import type { Page } from '../pages';
import { type Entry, folderQueue } from '../protocol';

/** The `remote` column of a run. */
export type Residence = { server: TemporalServer; taskQueue: string };

export interface Progress {
  sent_nudges: number | null;
  revision: number;
  history: string | null;
  notice: string | null;
}

export const residenceOf = (run: RunRow): Residence => JSON.parse(run.remote ?? 'null');

export function noWorker({ server, taskQueue }: Residence): Failure {
  const folder = taskQueue.slice(folderQueue(server.taskQueue, '').length);
  const cause = `No worker on the task queue "${server.taskQueue}" ${folder ? `has the folder ${folder}` : 'is running'}.`;
  return new Failure('no_worker', `${cause} The run will go on as soon as one ${folder ? 'does' : 'is'}.`);
}

/**
 * Keeps a copy of each remote run in the local engine's tables, so that whatever reads runs need not know where they
 * live. Every id is that of a root run, which stands for its children too.
 */
export interface Mirror {
  progress(id: string): Progress;
  note(id: string, change: Partial<Progress>): void;
  /** Entries that are already here are passed over, so two processes may follow one run. */
  apply(id: string, entries: Entry[], live: Page['live']): void;
  /** For a run whose workflow ended without saying so. */
  end(id: string, ending: Ending): void;
  describe(run: RunRow): Run['remote'];
}

export function openMirror({ db, events, platform }: Pick<Foundation, 'db' | 'events' | 'platform'>): Mirror {
  const announce = createAnnouncer(platform);
  const NEW: Progress = { sent_nudges: null, revision: 0, history: null, notice: null };
  const progress = (id: string): Progress => db.get<Progress>('SELECT * FROM mirrors WHERE run_id = ?', id) ?? NEW;

  function note(id: string, change: Partial<Progress>): void {
    const before = progress(id);
    if (Object.entries(change).every(([name, value]) => before[name as keyof Progress] === value)) return;
    db.transaction(() => {
      const { sent_nudges, revision, history, notice } = { ...progress(id), ...change };
      db.run('INSERT OR REPLACE INTO mirrors VALUES (?, ?, ?, ?, ?)', id, sent_nudges, revision, history, notice);
    });
    if ('notice' in change) events.changed('runs', id);
  }

  /** Nudges count what is to be sent, so the one that an ending gives a parent is taken back. */
  function finishRun(run: RunRow, ending: Ending, time: number): void {
    finish(db, run.id, ending);
    db.run('UPDATE runs SET nudges = nudges - 1 WHERE id = ?', run.parent_id);
    db.run('UPDATE runs SET finished_at = ? WHERE id = ?', time, run.id);
  }

  function applyStart(root: RunRow, { row, values }: Entry & { kind: 'start' }, loaded: Map<string, Snapshot>): void {
    const snapshot = loadSnapshot(db, row.snapshot_id, loaded);
    insertRun(db, { ...values, id: row.id, snapshot, ancestors: JSON.parse(row.ancestors), remote: root.remote });
    db.run('UPDATE runs SET created_at = ? WHERE id = ?', row.created_at, row.id);
  }

  function applyRun({ row, output, error }: Entry & { kind: 'run' }): void {
    const sql = 'UPDATE runs SET usage = ?, cancel_turn = ?, cancelling = max(cancelling, ?) WHERE id = ?';
    db.run(sql, row.usage, row.cancel_turn, row.cancelling, row.id);
    if (row.finished_at === null) return;
    finishRun(readRun(db, row.id), { status: row.status as Ending['status'], output, error }, row.finished_at);
  }

  /** Returns what the step has begun to wait for. */
  function applyStep({ row, formerNumber = row.number }: Entry & { kind: 'step' }): StepWait | undefined {
    const earlier = readStep(db, row.run_id, formerNumber);
    const sameWait = earlier?.wait === row.wait;
    // A reply that was given here may still be on its way.
    const step: StepRow = { ...row, reply: row.reply ?? (sameWait ? earlier.reply : null) };
    db.run(
      'DELETE FROM steps WHERE run_id = ? AND number IN (?, ?) AND key = ?',
      row.run_id,
      formerNumber,
      row.number,
      row.key,
    );
    const columns = db.all<{ name: keyof StepRow }>("SELECT name FROM pragma_table_info('steps')");
    const values = columns.map(({ name }): SqlValue => step[name] ?? null);
    db.run(`INSERT OR REPLACE INTO steps VALUES (${columns.map(() => '?').join()})`, ...values);
    for (const { path } of fromColumn<Artifact[]>(row.artifacts) ?? []) {
      for (const id of lineageOf(readRun(db, row.run_id)))
        db.run('INSERT OR IGNORE INTO run_artifacts VALUES (?, ?)', id, path);
    }
    return sameWait || step.reply !== null || step.finished_at !== null ? undefined : fromColumn(row.wait);
  }

  function applyStatuses(statuses: Record<string, RunStatus>): string[] {
    const sql = 'UPDATE runs SET status = ?1 WHERE id = ?2 AND status != ?1 AND finished_at IS NULL';
    return Object.entries(statuses).flatMap(([id, status]) => (db.run(sql, status, id) ? [id] : []));
  }

  function changed(runIds: string[]): void {
    for (const id of new Set([...new Set(runIds)].flatMap((id) => lineageOf(readRun(db, id)))))
      events.changed('runs', id);
  }

  const runIdOf = (entry: Entry): string => (entry.kind === 'step' ? entry.row.run_id : entry.row.id);

  return {
    progress,
    note,
    apply(id, entries, live) {
      const waits: [runId: string, wait: StepWait][] = [];
      const touched = db.transaction(() => {
        const root = readRun(db, id);
        const { revision } = progress(id);
        const fresh = entries.filter((entry) => entry.revision > revision);
        const loaded = new Map<string, Snapshot>();
        for (const entry of fresh) {
          if (entry.kind === 'start') applyStart(root, entry, loaded);
          if (entry.kind === 'run') applyRun(entry);
          const wait = entry.kind === 'step' && applyStep(entry);
          if (wait) waits.push([runIdOf(entry), wait]);
        }
        note(id, { revision: fresh.at(-1)?.revision ?? revision });
        // Statuses from before the latest reply arrived, or before what is already here, are out of date.
        const isCurrent = live && live.heard >= root.nudges && live.revision >= revision;
        return [...fresh.map(runIdOf), ...(isCurrent ? applyStatuses(live.statuses) : [])];
      });
      changed(touched);
      for (const [runId, wait] of waits) announce(readRun(db, runId).program, wait);
    },
    end(id, ending) {
      const ended = db.transaction(() => {
        const runs = unfinishedUnder(db, readRun(db, id)).reverse();
        for (const run of runs) finishRun(run, ending, Date.now());
        return runs.map((run) => run.id);
      });
      changed(ended);
    },
    describe(run) {
      if (run.remote === null) return undefined;
      const { address, taskQueue } = residenceOf(run).server;
      const notice = run.finished_at === null ? progress(run.root_id).notice : null;
      return { address, taskQueue, notice: notice ?? undefined };
    },
  };
}
