import type { Ability } from '#shared/abilities';
import type { RunStatus } from '#shared/contract/runs';
import { Failure, type FailureRecord } from '#shared/failure';
import type { Graph, Snapshot } from '#shared/formats/format';
import type { Json } from '#shared/json';
import type { Database } from '../../store/database';
import { fromColumn, newId, toColumn } from '../values';
import { saveSnapshot } from './snapshots';
import { subjectOf } from './subject';

/** What a run may do, and where. Fixed when it starts. */
export interface Terms {
  workdir: string;
  ceiling: Ability[];
  allow: Ability[];
  /** The code digest whose standing grants apply. A run that nobody started by hand has none. */
  standing?: string;
  profile: Json;
  /** By name, the profiles saved for the programs that it can call. One applies where the caller has none. */
  childProfiles?: Record<string, Json>;
  useDefaultModel: boolean;
  unconfined: boolean;
}

export interface NewRun {
  /** For a caller that derives it; otherwise it is random. */
  id?: string;
  snapshot: Snapshot;
  graph?: Graph;
  input: Json;
  terms: Terms;
  /** From the root down. */
  ancestors?: string[];
  /** Where it lives, as JSON, if not in this data folder. */
  remote?: string | null;
}

export interface RunRow {
  position: number;
  id: string;
  root_id: string;
  parent_id: string | null;
  ancestors: string;
  program: string;
  format: string;
  digest: string;
  revision: string | null;
  subject: string;
  snapshot_id: string;
  status: RunStatus;
  created_at: number;
  finished_at: number | null;
  wake_at: number | null;
  nudges: number;
  cancelling: number;
  cancel_turn: number | null;
  generation: number;
  owner_machine: string;
  owner_pid: number;
  lease_until: number;
  usage: string | null;
  remote: string | null;
}

export interface RunValues {
  terms: Terms;
  input: Json;
  graph?: Graph;
  output?: Json;
  error?: FailureRecord;
}

export function insertRun(
  db: Database,
  { id = newId(), snapshot, graph, input, terms, ancestors = [], remote = null }: NewRun,
): string {
  db.run(
    `INSERT INTO runs
       (id, root_id, parent_id, ancestors, program, format, digest, revision, snapshot_id, status, created_at, remote,
        subject)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'queued', ?, ?, ?)`,
    ...[id, ancestors[0] ?? id, ancestors.at(-1) ?? null, JSON.stringify(ancestors)],
    ...[snapshot.name, snapshot.format, snapshot.digest, snapshot.revision ?? null],
    ...[saveSnapshot(db, snapshot), Date.now(), remote, toColumn(subjectOf(input))],
  );
  db.run(
    'INSERT INTO run_values (run_id, terms, graph, input) VALUES (?, ?, ?, ?)',
    ...[id, toColumn(terms), toColumn(graph), toColumn(input)],
  );
  return id;
}

const unknownRun = (id: string): Failure =>
  new Failure('unknown_run', `There is no run "${id}". "repertoire runs list" shows the runs.`);

export function readRun(db: Database, id: string): RunRow {
  const run = db.get<RunRow>('SELECT * FROM runs WHERE id = ?', id);
  if (!run) throw unknownRun(id);
  return run;
}

export function readValues(db: Database, id: string): RunValues {
  type Row = Record<'terms' | 'input', string> & Record<'graph' | 'output' | 'error', string | null>;
  const row = db.get<Row>('SELECT * FROM run_values WHERE run_id = ?', id);
  if (!row) throw unknownRun(id);
  return {
    terms: JSON.parse(row.terms),
    input: JSON.parse(row.input),
    graph: fromColumn(row.graph),
    output: fromColumn(row.output),
    error: fromColumn(row.error),
  };
}

/** Its ancestors from the root down, then the run itself. */
export const lineageOf = (run: Pick<RunRow, 'id' | 'ancestors'>): string[] => [...JSON.parse(run.ancestors), run.id];

/** The run and its descendants, as far as they have not ended. */
export function unfinishedUnder(db: Database, run: RunRow): RunRow[] {
  return db
    .all<RunRow>('SELECT * FROM runs WHERE root_id = ? AND finished_at IS NULL', run.root_id)
    .filter((other) => lineageOf(other).includes(run.id));
}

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
