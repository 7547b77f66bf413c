// From what each step did to all that a run did.

import { posix } from 'node:path';
import type { PathState } from '#shared/contract/changes';
import type { Row } from './records';
import { isSameState } from './state';

/** A stretch in which nobody else touched the path. */
export type Span = Pick<Row, 'before' | 'after'>;

/** All that was done to one path. */
export type PathChange = Span &
  Pick<Row, 'path' | 'mayBeOf' | 'afterStop'> & {
    rows: Row[];
    spans: Span[];
    /** Someone else changed it between two of the rows. */
    editedBetween: boolean;
  };

/** For a move, `before` is what stood at `from`, and `rows` are those of both ends. */
export type NetChange = PathChange & { change: 'added' | 'modified' | 'deleted' | 'moved'; from?: string };

function spansOf(rows: Row[]): Span[] {
  const spans: Span[] = [];
  let previous: Row | undefined;
  for (const row of rows) {
    const isRepeat = previous && isSameState(previous.before, row.before) && isSameState(previous.after, row.after);
    const last = spans.at(-1);
    if (last && (isRepeat || isSameState(last.after, row.before))) last.after = row.after;
    else spans.push({ before: row.before, after: row.after });
    previous = row;
  }
  return spans.filter(({ before, after }) => !isSameState(before, after));
}

const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);

/** In the order of their paths, and without those that ended as they began. */
export function foldByPath(all: Row[]): PathChange[] {
  const groups = new Map<string, Row[]>();
  for (const row of all) groups.get(row.path)?.push(row) ?? groups.set(row.path, [row]);
  return [...groups]
    .flatMap(([path, rows]): PathChange[] => {
      const spans = spansOf(rows);
      const [first, last] = [spans[0], spans.at(-1)];
      if (!first || !last) return [];
      const mayBeOf = [...new Set(rows.flatMap((row) => row.mayBeOf))];
      const doubts = { mayBeOf, afterStop: rows.some((row) => row.afterStop), editedBetween: spans.length > 1 };
      return [{ path, before: first.before, after: last.after, rows, spans, ...doubts }];
    })
    .sort(byPath);
}

/** Empty files are all alike, so only their names can tell that one was moved. */
function likeness(state: PathState | null, path: string): string | undefined {
  if (state?.kind === 'link') return `link ${state.target}`;
  if (state?.kind !== 'file') return undefined;
  return state.size === 0 ? `empty ${posix.basename(path)}` : state.digest;
}

/** Pairs each new file with one that has gone and had the same bytes, by the same name where there is one. */
function findMoves(changes: PathChange[]): Map<PathChange, PathChange> {
  const sources = new Map<PathChange, PathChange>();
  const taken = new Set<PathChange>();
  const plain = changes.filter(({ editedBetween }) => !editedBetween);
  for (const nameOf of [posix.basename, () => '']) {
    const keyOf = (state: PathState | null, path: string): string | undefined => {
      const like = likeness(state, path);
      return like && `${like}\0${nameOf(path)}`;
    };
    const gone = new Map<string, PathChange[]>();
    for (const change of plain.toReversed()) {
      const key = !change.after && !taken.has(change) && keyOf(change.before, change.path);
      if (key) gone.get(key)?.push(change) ?? gone.set(key, [change]);
    }
    for (const change of plain) {
      const key = !change.before && !sources.has(change) && keyOf(change.after, change.path);
      const source = key && gone.get(key)?.pop();
      if (!source) continue;
      sources.set(change, source);
      taken.add(source);
    }
  }
  return sources;
}

/** As `foldByPath`, with the two ends of a move as one change. */
export function fold(rows: Row[]): NetChange[] {
  const changes = foldByPath(rows);
  const sources = findMoves(changes);
  const moved = new Set(sources.values());
  return changes
    .filter((change) => !moved.has(change))
    .map((change): NetChange => {
      const source = sources.get(change);
      if (!source) return { ...change, change: !change.after ? 'deleted' : change.before ? 'modified' : 'added' };
      return {
        ...change,
        change: 'moved',
        from: source.path,
        before: source.before,
        rows: [...source.rows, ...change.rows],
        spans: [{ before: source.before, after: change.after }],
        mayBeOf: [...new Set([...source.mayBeOf, ...change.mayBeOf])],
        afterStop: source.afterStop || change.afterStop,
      };
    });
}
