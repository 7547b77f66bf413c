// Where a run's changes stand: what each amounts to, and whether it is undone.
import type { PathState } from '#shared/contract/changes';
import { inMiB, LIMITS } from '#shared/limits';
import type { Database } from '../../store/database';
import { fold, type NetChange } from '../fold';
import { type Row, rowsOf, type Scope } from '../records';
import { isUnread } from '../state';
import { type Mark, marksOf, type State } from './marks';
import { foldersAbove, isFolder, Obstacle } from './tasks';

export type StandingChange = NetChange & { state: State };

export interface Standing {
  /** Those that a person is shown. */
  changes: StandingChange[];
  /** The folders that came or went with some of those. */
  folders: StandingChange[];
  /** The rows of each path that ended as it began, such as a file that one step made and the next moved. */
  passing: Row[][];
}

/** A run that continues an undone one may write the same path again. Only its latest life counts. */
function latestLife(rows: Row[], marks: Map<number, Mark>): Row[] {
  const lifeOf = ({ id }: Row): number => marks.get(id)?.undo ?? Number.POSITIVE_INFINITY;
  const latest = rows.reduce((most, row) => Math.max(most, lifeOf(row)), 0);
  return rows.filter((row) => lifeOf(row) === latest);
}

export const endsOf = ({ path, from }: NetChange): string[] => (from === undefined ? [path] : [from, path]);

export function standingOf(db: Database, scope: Scope): Standing {
  const marks = marksOf(db, scope);
  const byPath = new Map<string, Row[]>();
  for (const row of rowsOf(db, scope)) byPath.get(row.path)?.push(row) ?? byPath.set(row.path, [row]);
  for (const [path, rows] of byPath) byPath.set(path, latestLife(rows, marks));

  const all = fold([...byPath.values()].flat()).map((change): StandingChange => {
    const [state = 'made', other] = new Set(change.rows.map(({ id }): State => marks.get(id)?.state ?? 'made'));
    return { ...change, state: other ? 'interrupted' : state };
  });
  const changed = new Set(all.flatMap(endsOf));
  const holders = new Set([...changed].flatMap(foldersAbove));
  const isImplied = ({ path, before, after }: NetChange): boolean =>
    holders.has(path) && !(before && after) && isFolder(before ?? after);
  return {
    changes: all.filter((change) => !isImplied(change)),
    folders: all.filter(isImplied),
    passing: [...byPath].flatMap(([path, rows]) => (changed.has(path) ? [] : [rows])),
  };
}

const digestOf = (state: PathState | null): string | undefined => (state?.kind === 'file' ? state.digest : undefined);

/** What the record itself holds against an undo. With `shared`, a doubt about who made the change does not count. */
export function obstacleTo(change: NetChange, { shared = false } = {}): Obstacle | undefined {
  const { before, after, editedBetween, mayBeOf, afterStop } = change;
  if (editedBetween) return new Obstacle('changed_between', 'Someone else changed it between two of the run’s steps.');
  const uncopied = [before, after].find((state) => state && isUnread(state));
  if (uncopied?.kind === 'file' && digestOf(before) !== digestOf(after)) {
    const why =
      uncopied.size > LIMITS.undoFileBytes
        ? `is over ${inMiB(LIMITS.undoFileBytes)}`
        : 'could not be read, or its folder held too much';
    return new Obstacle('no_copy', `It ${why}, so no copy was kept.`);
  }
  if (shared) return undefined;
  if (afterStop) return new Obstacle('shared', 'It changed as Repertoire was stopped, and may be someone else’s work.');
  if (mayBeOf.length === 0) return undefined;
  const others = `${mayBeOf.length === 1 ? 'run' : 'runs'} ${mayBeOf.join(', ')}`;
  return new Obstacle('shared', `This may be the work of ${others}, at work in the folder at the same time.`);
}
