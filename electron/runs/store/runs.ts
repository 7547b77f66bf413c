import { addUsage } from '#shared/agents/usage';
import type { TemporalServer } from '#shared/contract/engines';
import type { Artifact, Usage } from '#shared/contract/runs';
import type { TriggerAddress } from '#shared/contract/triggers';
import { Failure, type FailureRecord } from '#shared/failure';
import type { FileValue } from '#shared/files';
import { canonicalJson, parseJson } from '#shared/json';
import { searchableRun } from '#shared/run-search';
import { giveToRun } from '../../files/holds';
import { spendingCaps } from '../../models/cost/caps';
import { fromColumn, toColumn } from '../../store/columns';
import { holdJson, readJson } from '../../store/content';
import type { Database, SqlValue } from '../../store/database';
import { saveSnapshot } from '../../store/snapshots';
import {
  lineageOf,
  type NewRun,
  parentIdOf,
  type RunRecord,
  type RunValues,
  rootIdOf,
  type Terms,
} from '../core/records';
import { newId } from './ids';
import { assignments, insertion, type Row, rowCodec } from './rows';
import { subjectOf } from './subject';

/** Where a run on Temporal lives. */
export type RemoteQueue = { server: TemporalServer; taskQueue: string };

export interface StoredRun extends RunRecord {
  /** Rises from run to run. */
  position: number;
  subject: string;
  wakeAt?: number;
  /** Rises whenever something arrives for the run: a reply, a signal, a cancel or a child's news. */
  arrivals: number;
  /** Rises with each claim. */
  generation: number;
  ownerMachine?: string;
  ownerPid?: number;
  leaseUntil?: number;
  remote?: RemoteQueue;
  trigger?: TriggerAddress;
  /** How often it has gone on after failing. */
  reopenings: number;
  /** The run from which its past was made. */
  continues?: string;
  /** It is a trial or part of one, and so stays out of lists. */
  trial: boolean;
}

export interface RunToStore extends NewRun {
  /** For a caller that derives it; otherwise it is random. */
  id?: string;
  /** The stored files that it is given. */
  files?: FileValue[];
  remote?: RemoteQueue;
  trigger?: TriggerAddress;
}

export const RUN_ROWS = rowCodec<StoredRun>({
  id: 'plain',
  position: 'plain',
  ancestors: 'json',
  program: 'plain',
  format: 'plain',
  digest: 'plain',
  revision: 'plain',
  subject: 'json',
  snapshotId: 'plain',
  status: 'plain',
  createdAt: 'plain',
  startedAt: 'plain',
  finishedAt: 'plain',
  wakeAt: 'plain',
  arrivals: 'plain',
  cancelling: 'flag',
  cancelTurn: 'plain',
  generation: 'plain',
  ownerMachine: 'plain',
  ownerPid: 'plain',
  leaseUntil: 'plain',
  usage: 'json',
  remote: 'json',
  trigger: 'json',
  reopenings: 'plain',
  continues: 'plain',
  trial: 'flag',
});

/** However a run is started, it gets the spending caps as they stand. Its children inherit them. */
function withCaps(db: Database, terms: Terms): Terms {
  const caps = spendingCaps(db);
  return { ...terms, caps: caps.length > 0 ? caps : undefined };
}

/** Call within a transaction. */
export function insertRun(db: Database, run: RunToStore): string {
  const { id = newId(), snapshot, graph, input, ancestors = [], remote, trigger } = run;
  const terms = ancestors.length > 0 ? run.terms : withCaps(db, run.terms);
  const { name: program, format, digest, revision } = snapshot;
  const rootId = rootIdOf({ id, ancestors });
  const row: Row = {
    root_id: rootId,
    parent_id: parentIdOf({ id, ancestors }) ?? null,
    ...RUN_ROWS.encode({
      id,
      ancestors,
      program,
      format,
      digest,
      revision,
      remote,
      trigger,
      trial: terms.trial !== undefined,
      subject: subjectOf(input),
    }),
    ...RUN_ROWS.encode({ snapshotId: saveSnapshot(db, snapshot), status: 'queued', createdAt: Date.now() }),
  };
  db.run(`INSERT INTO runs ${insertion(row)}`, ...Object.values(row));
  db.run(
    'INSERT INTO run_values (run_id, terms, graph, input) VALUES (?, ?, ?, ?)',
    ...[id, toColumn(terms), toColumn(graph), holdJson(db, rootId, input)],
  );
  giveToRun(db, rootId, run.files ?? []);
  db.run('INSERT INTO run_search VALUES (?, ?)', id, searchableRun(program, input));
  return id;
}

export function changeRun(db: Database, id: string, change: Partial<StoredRun>): void {
  const row = RUN_ROWS.encode(change);
  db.run(`UPDATE runs SET ${assignments(row)} WHERE id = ?`, ...Object.values(row), id);
}

export function setError(db: Database, id: string, error: FailureRecord | undefined): void {
  db.run('UPDATE run_values SET error = ?1 WHERE run_id = ?2 AND error IS NOT ?1', toColumn(error), id);
}

export function countArrival(db: Database, id: string): void {
  db.run('UPDATE runs SET arrivals = arrivals + 1 WHERE id = ?', id);
}

/** For this folder's own queries: `clauses` is all that follows WHERE. */
export const selectRuns = (db: Database, clauses: string, ...values: SqlValue[]): StoredRun[] =>
  db.all<Row>(`SELECT * FROM runs WHERE ${clauses}`, ...values).map(RUN_ROWS.decode);

const unknownRun = (id: string): Failure =>
  new Failure('unknown_run', `There is no run "${id}". "repertoire runs list" shows the runs.`);

export const findRun = (db: Database, id: string): StoredRun | undefined => selectRuns(db, 'id = ?', id)[0];

export function readRun(db: Database, id: string): StoredRun {
  const run = findRun(db, id);
  if (!run) throw unknownRun(id);
  return run;
}

export function readValues(db: Database, id: string): RunValues {
  type Columns = Record<'terms' | 'input', string> & Record<'graph' | 'output' | 'error', string | null>;
  const row = db.get<Columns>('SELECT * FROM run_values WHERE run_id = ?', id);
  if (!row) throw unknownRun(id);
  return {
    terms: parseJson<RunValues['terms']>(row.terms),
    input: readJson(db, row.input),
    graph: fromColumn(row.graph),
    output: row.output === null ? undefined : readJson(db, row.output),
    error: fromColumn(row.error),
  };
}

export function readTerms(db: Database, id: string): Terms {
  const row = db.get<{ terms: string }>('SELECT terms FROM run_values WHERE run_id = ?', id);
  if (!row) throw unknownRun(id);
  return parseJson<Terms>(row.terms);
}

export const childrenOf = (db: Database, run: RunRecord): StoredRun[] =>
  selectRuns(db, 'root_id = ? AND parent_id = ? ORDER BY position', rootIdOf(run), run.id);

/** Its own, and those of its descendants. */
export function idsUnder(db: Database, run: RunRecord): string[] {
  const sql = 'SELECT id FROM runs WHERE root_id = ?1 AND (id = ?2 OR ?2 IN (SELECT value FROM json_each(ancestors)))';
  return db.all<{ id: string }>(sql, rootIdOf(run), run.id).map(({ id }) => id);
}

/** The run and its descendants, as far as they have not ended. Parents come first. */
export function unfinishedUnder(db: Database, run: RunRecord): StoredRun[] {
  return selectRuns(db, 'root_id = ? AND finished_at IS NULL ORDER BY position', rootIdOf(run)).filter((other) =>
    lineageOf(other).includes(run.id),
  );
}

/** A run's usage counts as its ancestors' too. */
export function charge(db: Database, run: RunRecord, usage: Usage): void {
  for (const id of lineageOf(run)) changeRun(db, id, { usage: addUsage(usage, readRun(db, id).usage) });
}

/** A run's files count as its ancestors' too. */
export function addArtifacts(db: Database, run: RunRecord, artifacts: Artifact[] = []): void {
  for (const id of lineageOf(run)) {
    for (const { path, file } of artifacts) {
      // One of the run's own files that was sent has only a name, and is nowhere in its folder.
      if (path !== file?.name) db.run('INSERT OR IGNORE INTO run_artifacts VALUES (?, ?)', id, path);
      if (file) db.run('INSERT OR IGNORE INTO run_files VALUES (?, ?)', id, canonicalJson(file));
    }
  }
}

export const artifactsOf = (db: Database, id: string): Artifact[] =>
  db.all<Artifact>('SELECT path FROM run_artifacts WHERE run_id = ? ORDER BY rowid', id).map(({ path }) => ({ path }));

export const sentFilesOf = (db: Database, id: string): FileValue[] =>
  db
    .all<{ file: string }>('SELECT file FROM run_files WHERE run_id = ? ORDER BY rowid', id)
    .map(({ file }) => parseJson<FileValue>(file));

/** Marks the run and the children that it waits for, and returns their ids. Their drivers do the rest. */
export function requestCancel(db: Database, id: string): string[] {
  if (!db.run('UPDATE runs SET cancelling = 1 WHERE id = ? AND finished_at IS NULL AND NOT cancelling', id)) return [];
  const children = db.all<{ id: string }>(
    `SELECT child_run_id AS id FROM steps INDEXED BY open_steps
     WHERE run_id = ? AND finished_at IS NULL AND child_run_id IS NOT NULL AND NOT compensating`,
    id,
  );
  return [id, ...children.flatMap((child) => requestCancel(db, child.id))];
}
