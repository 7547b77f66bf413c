// A folder as it was last seen. It is the "before" of every command that is under way there.
import type { Stats } from 'node:fs';
import { join, posix } from 'node:path';
import type { PathState } from '#shared/contract/changes';
import type { Pace } from '../base/pace';
import { toColumn } from '../store/columns';
import type { Database } from '../store/database';
import { routeIn } from './state';

/** Of what is left out, only a `mark` is kept, which differs when something near its top has changed. */
export type Seen = PathState | { kind: 'left_out'; mark: string };

type Stamp = [changed: number, modified: number, size: number, inode: number];

export interface Entry {
  path: string;
  /** Absent until it has been read. */
  state?: Seen;
  /** While its stats match this, a file has the same bytes and a folder the same names. */
  stamp?: Stamp;
  children?: Map<string, Entry>;
}

export interface Image {
  id: number;
  /** That of the stored image which this one equals. */
  version: number;
  root: Entry;
}

const PAGE = 1_000;
/** A file system's clock moves in ticks. One that has no fractions of a second may have only even seconds. */
const TICK_MS = { fine: 50, coarse: 2_050 };

export const hasFineTimes = ({ ctimeMs }: Stats): boolean => ctimeMs % 1_000 !== 0;

export const tickOf = (stats: Stats): number => (hasFineTimes(stats) ? TICK_MS.fine : TICK_MS.coarse);

export const stampOf = ({ ctimeMs, mtimeMs, size, ino }: Stats): Stamp => [ctimeMs, mtimeMs, size, ino];

/** Gives none for what changed within a tick of being read, since a second edit in that tick would leave the same stats. */
export function trustedStamp(stats: Stats, readAt: number): Stamp | undefined {
  const tick = tickOf(stats);
  const isRecent = (time: number): boolean => time > readAt - tick && time < Date.now() + tick;
  return stats.ctimeMs > readAt - tick || isRecent(stats.mtimeMs) ? undefined : stampOf(stats);
}

export const matches = (stamp: Entry['stamp'], { ctimeMs, mtimeMs, size, ino }: Stats): boolean =>
  stamp !== undefined && stamp[0] === ctimeMs && stamp[1] === mtimeMs && stamp[2] === size && stamp[3] === ino;

export const emptyRoot = (path: string): Entry => ({ path, children: new Map() });

/** A folder sorts ahead of all that is in it. */
const ENTRIES = `SELECT json_group_array(json_array(route, json(state), json(stamp))) AS page, max(route) AS last
  FROM (SELECT * FROM image_entries WHERE image_id = ? AND route > ? ORDER BY route LIMIT ${PAGE})`;

export async function loadRoot(db: Database, id: number, folder: string, pace: Pace): Promise<Entry> {
  const root = emptyRoot(folder);
  const folders = new Map([['.', root]]);
  for (let after: string | null = ''; after !== null; await pace()) {
    const { page, last } = db.get(ENTRIES, id, after) as { page: string; last: string | null };
    for (const [route, state, stamp] of JSON.parse(page) as [string, Seen, Stamp | null][]) {
      const children = state.kind === 'folder' ? new Map() : undefined;
      const entry: Entry = { path: join(folder, route), state, stamp: stamp ?? undefined, children };
      folders.get(posix.dirname(route))?.children?.set(posix.basename(route), entry);
      if (children) folders.set(route, entry);
    }
    after = last;
  }
  return root;
}

/** A folder's stamp is not stored, since a kill may have kept some of its names from being. */
export function saveEntry(db: Database, { id, root }: Image, { path, state, stamp, children }: Entry): void {
  const route = routeIn(root.path, path);
  if (!state) return void db.run('DELETE FROM image_entries WHERE image_id = ? AND route = ?', id, route);
  const columns = [toColumn(state), toColumn(children ? undefined : stamp)];
  db.run('INSERT OR REPLACE INTO image_entries VALUES (?, ?, ?, ?)', id, route, ...columns);
}
