// What runs have changed, as it was recorded.
import { realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { PathState } from '#shared/contract/changes';
import { inMiB, LIMITS } from '#shared/limits';
import { isWithin } from '../base/paths';
import { fromColumn, toColumn } from '../store/columns';
import type { Database } from '../store/database';
import { routeIn } from './state';

/** Some runs that worked in one folder, given as a real path. */
export type Scope = { runIds: string[]; folder: string };

export type StepAddress = { runId: string; stepKey: string };

/** What one step did to one path. Null stands for nothing there. */
export type Row = StepAddress & {
  /** Never used again. Appends that follow each other closely may share one. */
  id: number;
  /** From the folder, with `/`. */
  path: string;
  before: PathState | null;
  after: PathState | null;
  /** Runs outside the scope that were at work there at the same time. */
  mayBeOf: string[];
  /** Its process was killed, and it came so late that it may be someone else's. */
  afterStop: boolean;
};

/** One of several appends in a row, which are stored as one change so that each costs little. */
export type Append = [stepKey: string, left: PathState];

export type StoredSteps = { stepKey: string } & Record<'before' | 'after' | 'earlier', string | null>;

type StoredRow = StoredSteps & Pick<Row, 'id' | 'runId' | 'path'> & { mayBeOf: string | null; afterStop: number };

const ROW = `id, run_id AS runId, step_key AS stepKey, path, before, after, earlier, may_be_of AS mayBeOf,
  after_stop AS afterStop`;
export const OF_RUNS = 'run_id IN (SELECT value FROM json_each(?1))';
const IN_ORDER = 'ORDER BY coalesce(ahead_of - 0.5, id), id';

export const stateIn = (column: string | null): PathState | null => fromColumn<PathState>(column) ?? null;
export const stateColumn = (state: PathState | null): string | null => toColumn(state ?? undefined);

export function stepsIn(stored: StoredSteps): Pick<Row, 'stepKey' | 'before' | 'after'>[] {
  const last: [string, PathState | null] = [JSON.parse(stored.stepKey), stateIn(stored.after)];
  const steps = [...(fromColumn<Append[]>(stored.earlier) ?? []), last];
  return steps.map(([stepKey, after], at) => ({
    stepKey,
    before: steps[at - 1]?.[1] ?? stateIn(stored.before),
    after,
  }));
}

/** As tools spell it, while it is there and no link has taken its place. */
function spelt(folder: string): string {
  try {
    return realpathSync(folder) === folder ? realpathSync.native(folder) : folder;
  } catch {
    return folder;
  }
}

function select(db: Database, { runIds, ...scope }: Scope, condition: string, ...values: number[]): Row[] {
  const folder = spelt(scope.folder);
  const prefix = join(folder, sep);
  const sql = `SELECT ${ROW} FROM changes WHERE ${OF_RUNS} AND recorder IS NULL AND ${condition} ${IN_ORDER}`;
  const rows = db.all<StoredRow>(sql, JSON.stringify(runIds), ...values);
  return rows
    .filter(({ path }) => path.startsWith(prefix))
    .flatMap((row) =>
      stepsIn(row).map((step) => ({
        ...step,
        id: row.id,
        runId: row.runId,
        path: routeIn(folder, row.path),
        mayBeOf: (fromColumn<string[]>(row.mayBeOf) ?? []).filter((id) => !runIds.includes(id)),
        afterStop: row.afterStop === 1,
      })),
    );
}

/** In the order in which they happened. A change during several overlapping commands has a row for each. */
export const rowsOf = (db: Database, scope: Scope): Row[] => select(db, scope, 'TRUE');

/** All the rows of the first so many paths that commands changed. */
export const rowsOfCommandPaths = (db: Database, scope: Scope, paths: number): Row[] =>
  select(db, scope, `path IN (SELECT DISTINCT path FROM changes WHERE ${OF_RUNS} AND by_command = 1 LIMIT ?2)`, paths);

/** The runs with a command under way in this folder, above it or below it. Whatever changes there is taken for theirs. */
export function runsAtWork(db: Database, folder: string): string[] {
  const open = db.all<{ id: string; folder: string }>(
    'SELECT run_id AS id, folder FROM commands WHERE ended_at IS NULL',
  );
  const near = open.filter((each) => isWithin(each.folder, folder) || isWithin(folder, each.folder));
  return [...new Set(near.map(({ id }) => id))];
}

export const EXCESSES = {
  too_many: () => `more than ${LIMITS.undoFolderEntries.toLocaleString('en')} files and folders`,
  too_large: () => `more than ${inMiB(LIMITS.undoFolderBytes)} of files`,
};

const GAPS = {
  left_out: (path: string) => `Something changed in ${path}, which is ignored or cannot be read, and has no copy.`,
  too_many: () => `A command's changes were not recorded: the folder held ${EXCESSES.too_many()}.`,
  too_large: () => `A command's changes were not recorded: the folder held ${EXCESSES.too_large()}.`,
  brought_in: (path: string) => `${path} seems to come from a folder that is ignored, so undo leaves it where it is.`,
  folder_gone: () => 'The folder was moved or deleted during a command, so all that it held is listed as deleted.',
  no_space: () => "A command's changes were not recorded: the disk had no room for a copy of the folder.",
  large_move: (path: string) => `${path} was moved, and held too much to be recorded.`,
  no_room: () => 'Some files that the run left could not be copied, as happens when the disk is full.',
  after_stop: (path: string) => `${path} changed after Repertoire had stopped, so it is not counted as the run's.`,
  lost: () => 'A step was cut short, and what it changed is not known.',
  restored: () => 'This run comes from a backup, which holds no copies of files. They are gone, and so is its undo.',
};

export type GapReason = keyof typeof GAPS;

export function addGap(db: Database, runId: string, reason: GapReason, path = ''): void {
  db.run('INSERT OR IGNORE INTO change_gaps VALUES (?, ?, ?)', runId, reason, path);
}

const MOST_GAPS = 20;

/** A sentence for each thing that the runs did in their folder, and that is not among their changes. */
export function gapsOf(db: Database, { runIds, folder }: Scope): string[] {
  const gaps = db.all<{ reason: GapReason; path: string }>(
    `SELECT DISTINCT reason, path FROM change_gaps WHERE ${OF_RUNS} ORDER BY path`,
    JSON.stringify(runIds),
  );
  const more = gaps.length - MOST_GAPS;
  return [
    ...gaps.slice(0, MOST_GAPS).map(({ reason, path }) => GAPS[reason](routeIn(folder, path))),
    ...(more > 0 ? [`The changes of ${more} more ${more === 1 ? 'path' : 'paths'} were not recorded.`] : []),
  ];
}
