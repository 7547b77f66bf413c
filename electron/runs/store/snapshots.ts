import { Failure } from '#shared/failure';
import type { Snapshot } from '#shared/formats/format';
import type { Database } from '../../store/database';
import { digestOf } from '../values';

type Manifest = Pick<Snapshot, 'name' | 'format' | 'digest' | 'revision'> & {
  entry: string;
  /** Reference and snapshot id. */
  dependencies: [string, string][];
};

/** Remembers by object, since a dependency that many programs share would otherwise be visited once per path. */
function perSnapshot<Value>(compute: (snapshot: Snapshot) => Value): (snapshot: Snapshot) => Value {
  const known = new WeakMap<Snapshot, Value>();
  return (snapshot) => {
    const value = known.get(snapshot) ?? compute(snapshot);
    known.set(snapshot, value);
    return value;
  };
}

function manifestOf({ name, format, digest, revision, source, dependencies }: Snapshot): Manifest {
  const ids = [...dependencies].map(([reference, pinned]): [string, string] => [reference, snapshotId(pinned)]);
  return { name, format, digest, revision, entry: source.entry, dependencies: ids };
}

export const snapshotId: (snapshot: Snapshot) => string = perSnapshot((snapshot) => digestOf(manifestOf(snapshot)));

/** Changes with any byte of the program or of what it can call, and with nothing else. */
export const codeDigest: (snapshot: Snapshot) => string = perSnapshot(({ digest, dependencies }) =>
  dependencies.size === 0
    ? digest
    : digestOf([digest, Object.fromEntries([...dependencies].map(([name, pinned]) => [name, codeDigest(pinned)]))]),
);

/** The snapshot and all that it can reach, nearest first. */
export function closureOf(snapshot: Snapshot): Snapshot[] {
  const reached = new Set([snapshot]);
  for (const { dependencies } of reached) for (const dependency of dependencies.values()) reached.add(dependency);
  return [...reached];
}

/** Call inside the transaction that stores whatever refers to it. */
export function saveSnapshot(db: Database, snapshot: Snapshot): string {
  const id = snapshotId(snapshot);
  if (
    db.run('INSERT OR IGNORE INTO snapshots (id, manifest) VALUES (?, ?)', id, JSON.stringify(manifestOf(snapshot)))
  ) {
    for (const [path, bytes] of snapshot.source.files) {
      // Bound as it is, an empty file would arrive as NULL.
      db.run("INSERT OR IGNORE INTO snapshot_files VALUES (?, ?, coalesce(?, x''))", snapshot.digest, path, bytes);
    }
    for (const dependency of snapshot.dependencies.values()) saveSnapshot(db, dependency);
  }
  return id;
}

/** Saves it for good, whether or not a run uses it. */
export function keepSnapshot(db: Database, snapshot: Snapshot): string {
  return db.transaction(() => {
    const id = saveSnapshot(db, snapshot);
    db.run('UPDATE snapshots SET kept = 1 WHERE id = ?', id);
    return id;
  });
}

export function loadSnapshot(db: Database, id: string, loaded = new Map<string, Snapshot>()): Snapshot {
  const known = loaded.get(id);
  if (known) return known;
  const row = db.get<{ manifest: string }>('SELECT manifest FROM snapshots WHERE id = ?', id);
  if (!row) throw new Failure('missing_snapshot', `The data folder has no snapshot ${id}.`);
  const { entry, dependencies, ...identity }: Manifest = JSON.parse(row.manifest);
  const files = db.all<{ path: string; bytes: Uint8Array }>(
    'SELECT path, bytes FROM snapshot_files WHERE digest = ? ORDER BY rowid',
    identity.digest,
  );
  const snapshot: Snapshot = {
    ...identity,
    source: { entry, files: new Map(files.map(({ path, bytes }) => [path, bytes])) },
    dependencies: new Map(dependencies.map(([reference, pinned]) => [reference, loadSnapshot(db, pinned, loaded)])),
  };
  loaded.set(id, snapshot);
  return snapshot;
}

export function deleteUnusedSnapshots(db: Database): void {
  db.run(`
    WITH RECURSIVE used (id) AS (
      SELECT snapshot_id FROM runs UNION SELECT id FROM snapshots WHERE kept
      UNION SELECT pin.value ->> 1 FROM used JOIN snapshots USING (id), json_each(manifest, '$.dependencies') AS pin
    )
    DELETE FROM snapshots WHERE id NOT IN used`);
  db.run("DELETE FROM snapshot_files WHERE digest NOT IN (SELECT manifest ->> 'digest' FROM snapshots)");
}
