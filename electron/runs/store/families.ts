// A family is a run, those continued from it, and the reruns that carried its steps over.
import type { StartRequest } from '#shared/contract/runs';
import { toolDeclaration } from '#shared/tools/declarations';
import { HTTP_TOOL } from '#shared/tools/names';
import { undoneSteps } from '../../changes/undo/marks';
import { fromColumn, toColumn } from '../../store/columns';
import type { Database } from '../../store/database';
import type { StepRecord } from '../core/records';
import type { Row } from './rows';
import { type StoredRun, selectRuns } from './runs';
import { STEP_ROWS } from './steps';

const FAMILY = '(SELECT family FROM runs WHERE id = ?1)';

/** The root runs of its family, itself included, oldest first. */
export const familyOf = (db: Database, rootId: string): StoredRun[] =>
  selectRuns(db, `id = ?1 OR family = ${FAMILY} ORDER BY position`, rootId);

/** Call within the transaction that stores the new run. */
export function joinFamily(db: Database, id: string, elderId: string): void {
  db.run(`UPDATE runs SET family = coalesce(${FAMILY}, ?1) WHERE id IN (?1, ?2)`, elderId, id);
}

/** Marks all the others of its family. */
export function supersede(db: Database, id: string): void {
  db.run(`UPDATE runs SET superseded = 1 WHERE family = ${FAMILY} AND id != ?1`, id);
}

export const isSuperseded = (db: Database, id: string): boolean =>
  db.get('SELECT 1 FROM runs WHERE id = ? AND superseded', id) !== undefined;

export function setSource(db: Database, id: string, source: StartRequest['program'] | undefined): void {
  db.run('UPDATE run_values SET source = ? WHERE run_id = ?', toColumn(source), id);
}

/** Absent for a run that a trigger or another run started, and for one from before this was kept. */
export const sourceOf = (db: Database, id: string): StartRequest['program'] | undefined =>
  fromColumn(db.get<{ source: string | null }>('SELECT source FROM run_values WHERE run_id = ?', id)?.source ?? null);

/** A write or a request that is known to have failed has changed nothing. A command or an MCP tool has still run. */
export function mayHaveHappened({ unsafe, status, tool = '', error }: StepRecord): boolean {
  if (!unsafe || status !== 'failed' || error?.code === 'marked_failed') return unsafe;
  return tool !== HTTP_TOOL && toolDeclaration(tool)?.ability !== 'write';
}

export type LostEffect = {
  rootId: string;
  runId: string;
  number: number;
  tool: string;
  inputDigest: string;
  undone: number;
};

export const lostEffects = (db: Database, rootId: string): LostEffect[] =>
  db.all<LostEffect>(
    `SELECT root_id AS rootId, run_id AS runId, number, tool, input_digest AS inputDigest, undone
     FROM run_lost_effects WHERE family = ${FAMILY}`,
    rootId,
  );

/** Deleting a run must not let its family repeat its effects. Call within the transaction, before these trees go. */
export function rememberEffects(db: Database, rootIds: string[]): void {
  const doomed = '(SELECT value FROM json_each(?1))';
  const isOutlived = `family IN (SELECT family FROM runs WHERE family IS NOT NULL AND id NOT IN ${doomed})`;
  const runs = db.all<Record<'family' | 'rootId' | 'id', string>>(
    `SELECT roots.family, roots.id AS rootId, runs.id
     FROM (SELECT id, family FROM runs WHERE id IN ${doomed} AND ${isOutlived}) AS roots JOIN runs ON root_id = roots.id`,
    JSON.stringify(rootIds),
  );
  for (const { family, rootId, id } of runs) {
    const undone = undoneSteps(db, id);
    const sent = db
      .all<Row>('SELECT * FROM steps WHERE run_id = ? AND unsafe ORDER BY attempt', id)
      .map(STEP_ROWS.decode);
    const byKey = new Map(sent.filter(mayHaveHappened).map((step) => [step.key, step]));
    for (const { number, key, tool = '', inputDigest, reused } of byKey.values()) {
      const origin = reused?.from ?? { runId: id, number };
      const row = [family, rootId, origin.runId, origin.number, tool, inputDigest, Number(undone.has(key))];
      db.run('INSERT OR IGNORE INTO run_lost_effects VALUES (?, ?, ?, ?, ?, ?, ?)', ...row);
    }
  }
  db.run(`DELETE FROM run_lost_effects WHERE NOT ${isOutlived}`, JSON.stringify(rootIds));
}
