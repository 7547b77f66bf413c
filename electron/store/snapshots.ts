import { Failure } from '#shared/failure';
import type { Snapshot } from '#shared/formats/format';
import { sha256 } from '../base/digest';
import type { Database } from './database';

type Manifest = Omit<Snapshot, 'source' | 'dependencies'> & {
  entry: string;
  /** Path and blob hash. */
  files: [string, string][];
  /** Reference and snapshot id. */
  dependencies: [string, string][];
};

/** Keeps a snapshot with its whole closure, and returns its id. Call it within a transaction. */
export function keepSnapshot(db: Database, snapshot: Snapshot, saved = new Map<Snapshot, string>()): string {
  const { name, format, digest, revision, source } = snapshot;
  const files = [...source.files].map(([path, bytes]): [string, string] => {
    const hash = sha256(bytes);
    db.run('INSERT OR IGNORE INTO published_blobs VALUES (?, coalesce(?, zeroblob(0)))', hash, bytes);
    return [path, hash];
  });
  const dependencies = [...snapshot.dependencies].map(([reference, dependency]): [string, string] => [
    reference,
    saved.get(dependency) ?? keepSnapshot(db, dependency, saved),
  ]);
  const manifest: Manifest = { name, format, digest, revision, entry: source.entry, files, dependencies };
  const text = JSON.stringify(manifest);
  const id = sha256(text);
  db.run('INSERT OR IGNORE INTO published_snapshots VALUES (?, ?)', id, text);
  saved.set(snapshot, id);
  return id;
}

export function loadSnapshot(db: Database, id: string, loaded = new Map<string, Snapshot>()): Snapshot {
  const row = db.get<{ manifest: string }>('SELECT manifest FROM published_snapshots WHERE id = ?', id) ?? lost(id);
  const { entry, files, dependencies, ...identity }: Manifest = JSON.parse(row.manifest);
  const blob = (hash: string): Uint8Array =>
    (db.get<{ bytes: Uint8Array }>('SELECT bytes FROM published_blobs WHERE hash = ?', hash) ?? lost(hash)).bytes;
  const snapshot: Snapshot = {
    ...identity,
    source: { entry, files: new Map(files.map(([path, hash]) => [path, blob(hash)])) },
    dependencies: new Map(
      dependencies.map(([reference, next]) => [reference, loaded.get(next) ?? loadSnapshot(db, next, loaded)]),
    ),
  };
  loaded.set(id, snapshot);
  return snapshot;
}

function lost(id: string): never {
  throw new Failure('damaged_data', `The data folder has lost the published content ${id}. Restore it from a backup.`);
}
