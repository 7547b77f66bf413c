import type { Foundation } from '../foundation';
import type { Database } from '../store/database';

export const STARTERS = { id: 'starters', label: 'Starters' } as const;
export const PUBLISHED = { id: 'published', label: 'Published' } as const;

/** A program's identity: its source's id, and its POSIX path within the folder that is scanned for that source. */
export type Place = { scope: string; path: string };

export const idOf = ({ scope, path }: Place): string => `${scope}:${path}`;

export type SourceRow = { id: string; label: string; path: string; url: string | null; missing: number };

export function catalogRevision(db: Database): number {
  return db.get<{ revision: number }>('SELECT revision FROM catalog_state')?.revision ?? 0;
}

/** Every change to what the catalog shows goes through here, so that its revision rises in the same transaction. */
export function changeCatalog({ db, events }: Pick<Foundation, 'db' | 'events'>, change?: () => void): void {
  db.transaction(() => {
    change?.();
    db.run('UPDATE catalog_state SET revision = revision + 1');
  });
  events.changed('catalog');
}

/** For what a scan has seen, which a reader must not wait to store. This process shows it at once. */
export function noteInCatalog(deps: Pick<Foundation, 'db' | 'events'>, change?: () => void): void {
  let stored = false;
  deps.db.whenFree(() => {
    changeCatalog(deps, change);
    stored = true;
  });
  if (!stored) deps.events.changed('catalog');
}

export function boundSources(db: Database): SourceRow[] {
  return db.all('SELECT id, label, path, url, missing FROM sources WHERE bound ORDER BY rowid');
}

export function favorites(db: Database): Set<string> {
  return new Set(db.all<{ name: string }>('SELECT name FROM favorites').map(({ name }) => name));
}

export function saveFavorite(db: Database, name: string, favorite: boolean): void {
  db.run(favorite ? 'INSERT OR IGNORE INTO favorites VALUES (?)' : 'DELETE FROM favorites WHERE name = ?', name);
}

export function testedDigests(db: Database): Set<string> {
  return new Set(db.all<{ digest: string }>('SELECT digest FROM tested_digests').map(({ digest }) => digest));
}

export function saveTested(db: Database, digest: string, passed: boolean): void {
  db.run(
    passed ? 'INSERT OR IGNORE INTO tested_digests VALUES (?)' : 'DELETE FROM tested_digests WHERE digest = ?',
    digest,
  );
}

/** For each real path that was published from, the program's name. The latest comes last. */
export function workingCopies(db: Database): Map<string, string> {
  const rows = db.all<{ path: string; name: string }>('SELECT path, name FROM working_copies ORDER BY rowid');
  return new Map(rows.map(({ path, name }) => [path, name]));
}
