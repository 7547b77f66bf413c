import type { Database } from '../../../store/database';
import { grantsOf } from '../../store/grants';
import { type RunRow, readValues, unfinishedUnder } from '../../store/runs';
import { loadSnapshot } from '../../store/snapshots';
import type { StepRow } from '../../store/steps';
import { packSnapshot } from '../packing';
import { type Entry, type Mail, PROTOCOL, type Ticket } from '../protocol';

/** The workflow's arguments. A rerun's steps that were carried over go along as its journal. */
export function ticketFor(db: Database, row: RunRow, heard: number): [Ticket, Uint8Array] {
  const values = readValues(db, row.id);
  const [snapshot, bytes] = packSnapshot(loadSnapshot(db, row.snapshot_id));
  const steps = db.all<StepRow>('SELECT * FROM steps WHERE run_id = ? ORDER BY number', row.id);
  const entries: Entry[] = [
    { kind: 'start', revision: 0, row: { ...row, remote: null }, values },
    ...steps.map((step) => ({ kind: 'step' as const, revision: 0, row: step })),
  ];
  const grants = grantsOf(db, row.id, values.terms.standing);
  const unbegun = { signals: [], signalsSeen: [], utterances: {}, heard };
  return [{ protocol: PROTOCOL, snapshot, entries, grants, ...unbegun }, bytes];
}

/**
 * Replies to a remote run are checked and stored just as those to a local one. This is what lies stored and has yet
 * to take effect. Call `sent` once the server has it all.
 */
export function mailFor(db: Database, root: RunRow): { mail: Mail[]; sent(): void } {
  const runs = unfinishedUnder(db, root);
  const replies = runs.flatMap(({ id }) =>
    db.all<{ run_id: string; number: number; wait: string; reply: string }>(
      'SELECT run_id, number, wait, reply FROM steps WHERE run_id = ? AND finished_at IS NULL AND reply IS NOT NULL',
      id,
    ),
  );
  const signals = db.all<{ position: number; run_id: string; signal: string }>(
    'SELECT run_signals.* FROM run_signals JOIN runs ON id = run_id WHERE root_id = ? ORDER BY run_signals.position',
    root.id,
  );
  const mail: Mail[] = [
    ...replies.map(
      ({ run_id: runId, number, wait, reply }): Mail => ({
        kind: 'reply',
        runId,
        number,
        wait,
        reply: JSON.parse(reply),
      }),
    ),
    ...signals.map(({ run_id: runId, signal }): Mail => ({ kind: 'signal', runId, signal: JSON.parse(signal) })),
    {
      kind: 'standing',
      grants: grantsOf(db, root.id, readValues(db, root.id).terms.standing),
      cancelling: runs.filter(({ cancelling }) => cancelling).map(({ id }) => id),
      nudges: root.nudges,
    },
  ];
  const sql = 'DELETE FROM run_signals WHERE position = ? AND signal = ?';
  return {
    mail,
    sent() {
      for (const { position, signal } of signals) db.run(sql, position, signal);
    },
  };
}
