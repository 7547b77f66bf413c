import type { Snapshot } from '#shared/formats/format';
import { type Manifest, manifestOf, snapshotId } from '#shared/formats/snapshot';
import { holdBytes, lostContent, readBytes } from './content';
import type { Database } from './database';

type StoredManifest = Manifest & { files: [path: string, digest: string][] };

/** Saves it with all that it can call. Call within the transaction that stores whatever refers to it. */
export function saveSnapshot(db: Database, snapshot: Snapshot): string {
  const id = snapshotId(snapshot);
  if (db.get('SELECT 1 FROM snapshots WHERE id = ?', id)) return id;
  const files: StoredManifest['files'] = [...snapshot.source.files].map(([path, bytes]) => [
    path,
    holdBytes(db, id, bytes),
  ]);
  db.run('INSERT INTO snapshots (id, manifest) VALUES (?, ?)', id, JSON.stringify({ ...manifestOf(snapshot), files }));
  for (const dependency of snapshot.dependencies.values()) saveSnapshot(db, dependency);
  return id;
}

/** Saves it for good, as a published revision needs. */
export const keepSnapshot = (db: Database, snapshot: Snapshot): string => saveMarked(db, snapshot, 'kept');

/** Saves it for a trigger, until `releaseSnapshots` finds that none pins it. */
export const reserveSnapshot = (db: Database, snapshot: Snapshot): string => saveMarked(db, snapshot, 'reserved');

function saveMarked(db: Database, snapshot: Snapshot, mark: 'kept' | 'reserved'): string {
  return db.transaction(() => {
    const id = saveSnapshot(db, snapshot);
    db.run(`UPDATE snapshots SET ${mark} = 1 WHERE id = ?`, id);
    return id;
  });
}

/** Leaves exactly those reserved that a trigger pins. */
export function releaseSnapshots(db: Database): void {
  const pinned = 'id IN (SELECT snapshot_id FROM triggers)';
  db.run(`UPDATE snapshots SET reserved = ${pinned} WHERE reserved != (${pinned})`);
}

export function loadSnapshot(db: Database, id: string, loaded = new Map<string, Snapshot>()): Snapshot {
  const known = loaded.get(id);
  if (known) return known;
  const row = db.get<{ manifest: string }>('SELECT manifest FROM snapshots WHERE id = ?', id);
  if (!row) throw lostContent(db, id);
  const { entry, folder, files, dependencies, ...identity }: StoredManifest = JSON.parse(row.manifest);
  const snapshot: Snapshot = {
    ...identity,
    source: {
      entry,
      ...(folder && { folder }),
      files: new Map(files.map(([path, digest]) => [path, readBytes(db, digest)])),
    },
    dependencies: new Map(dependencies.map(([reference, pinned]) => [reference, loadSnapshot(db, pinned, loaded)])),
  };
  loaded.set(id, snapshot);
  return snapshot;
}
