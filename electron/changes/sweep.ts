// Erases the copies that no run needs.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createPace } from '../base/pace';
import type { Database } from '../store/database';
import { markForErasing } from '../store/erasure';
import { bytesAt, type Copy, createPacker, packsIn, type Store } from './copies';
import { lockOf } from './locks';
import { isAnyHeld, takeMark } from './marks';

const deletionsOf = (db: Database): { deletions: number; swept: number } =>
  db.get('SELECT * FROM copy_erasure') as { deletions: number; swept: number };

/** Whether copies of a run that has been deleted may be left. */
export function isSweepDue(db: Database): boolean {
  const { deletions, swept } = deletionsOf(db);
  return swept < deletions;
}

/** A sweep rewrites packs, so it waits until it is worth it. */
const MOST_STALE_BYTES = 32 * 2 ** 20;

/** Counts the copies that an image has let go, and that no change took over. */
export function countStale(db: Database, bytes: number): void {
  db.run('UPDATE copy_erasure SET stale_bytes = stale_bytes + ?', bytes);
  db.run('UPDATE copy_erasure SET deletions = deletions + 1, stale_bytes = 0 WHERE stale_bytes > ?', MOST_STALE_BYTES);
}

const DELETE_UNHELD = [
  `DELETE FROM images WHERE run_id IS NULL AND folder NOT IN (SELECT folder FROM commands WHERE ended_at IS NULL)`,
  `DELETE FROM copies WHERE digest NOT IN (SELECT digest FROM (
     SELECT before ->> 'digest' AS digest FROM changes UNION ALL SELECT after ->> 'digest' FROM changes
     UNION ALL SELECT state ->> 'digest' FROM image_entries) WHERE digest IS NOT NULL)`,
];

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

function removeIdleLocks({ home, db }: Store): void {
  const needed = db.all<{ folder: string }>('SELECT folder FROM images').map(({ folder }) => lockOf(home, folder).path);
  const locks = dirname(lockOf(home, '').path);
  for (const path of namesIn(locks).map((name) => join(locks, name)))
    if (!needed.includes(path)) rmSync(path, { force: true });
}

/** The copies of a file that grew all start at one place, and the longest holds the others. */
const RANGES = 'SELECT pack, start, max(size) AS size FROM copies GROUP BY pack, start';

/** Removes the packs of which nothing is needed, and gives the ranges of those of which only some is. */
function dropUnheld(store: Store): Map<string, Copy[]> | undefined {
  const { home, db } = store;
  const packs = db.transaction(() => {
    // A recorder may be counting on a copy that no row names yet.
    if (isAnyHeld(store)) return undefined;
    if (DELETE_UNHELD.map((sql) => db.run(sql)).some((count) => count > 0)) markForErasing(db);
    removeIdleLocks(store);
    return new Map(namesIn(packsIn(home)).map((pack): [string, Copy[]] => [pack, []]));
  });
  if (!packs) return undefined;
  for (const range of db.all<Copy>(RANGES)) packs.get(range.pack)?.push(range);
  for (const [pack, ranges] of packs) {
    const path = join(packsIn(home), pack);
    const neededBytes = ranges.reduce((sum, { size }) => sum + size, 0);
    if (ranges.length === 0) rmSync(path, { force: true });
    if (neededBytes >= (statSync(path, { throwIfNoEntry: false })?.size ?? 0)) packs.delete(pack);
  }
  return packs;
}

async function repack(store: Store, pack: string, ranges: Copy[]): Promise<void> {
  const { home, db } = store;
  const pace = createPace();
  const packer = createPacker(store, pace);
  const moved = new Map<number, Copy>();
  for (const range of ranges) {
    const bytes = await bytesAt(home, range, pace);
    if (!bytes) return;
    moved.set(range.start, await packer.add('', bytes));
  }
  await packer.sync();
  db.transaction(() => {
    for (const { digest, start } of db.all<Copy>('SELECT digest, start FROM copies WHERE pack = ?', pack)) {
      const to = moved.get(start);
      if (to) db.run('UPDATE copies SET pack = ?, start = ? WHERE digest = ?', to.pack, to.start, digest);
    }
  });
  rmSync(join(packsIn(home), pack), { force: true });
}

/** It does nothing while any process is recording, and what was due then stays due. */
export async function sweepCopies(store: Store): Promise<void> {
  const { deletions } = deletionsOf(store.db);
  const packs = dropUnheld(store);
  if (!packs) return;
  if (packs.size > 0) {
    const mark = takeMark(store, randomUUID());
    try {
      for (const [pack, ranges] of packs) await repack(store, pack, ranges);
    } finally {
      mark.release();
    }
  }
  store.db.run('UPDATE copy_erasure SET swept = ?1 WHERE swept < ?1', deletions);
}
