import type { Pace } from '../../base/pace';
import type { Database } from '../../store/database';
import type { Facts } from '../reading/facts';

/**
 * What a scan learned about one candidate. A stamp is made of files' sizes and times, so it changes when they may have.
 * Results are stored as JSON in the table `sightings`.
 */
export type ScanResult = {
  /** The stamp of the file that tells whether it is a program. */
  mainStamp: string;
  /** The stamp of all its files. Empty when they have to be read again. */
  stamp: string;
  /** For a program that imports: each file that was looked for, there or not. The stamp covers these. */
  sought?: string[];
  /** The version of Repertoire that validated it. Another version validates it again. */
  judge: string;
  /** Absent when it is no program. */
  facts?: Facts;
};

/** By path within the scope. */
export type ScanResults = Map<string, ScanResult>;

type Row = { path: string; sighting: string };

const PAGE = 500;

export async function loadResults(db: Database, scope: string, pace: Pace): Promise<ScanResults> {
  const results: ScanResults = new Map();
  for (let after: string | undefined = ''; after !== undefined; await pace()) {
    const page: Row[] = db.all<Row>(
      'SELECT path, sighting FROM sightings WHERE scope = ? AND path > ? ORDER BY path LIMIT ?',
      scope,
      after,
      PAGE,
    );
    for (const { path, sighting } of page) results.set(path, JSON.parse(sighting));
    after = page[PAGE - 1]?.path;
  }
  return results;
}

export function loadResult(db: Database, scope: string, path: string): ScanResult | undefined {
  const row = db.get<Row>('SELECT sighting FROM sightings WHERE scope = ? AND path = ?', scope, path);
  return row && JSON.parse(row.sighting);
}

/** A path without a result is forgotten. */
export function saveResult(db: Database, scope: string, path: string, result: ScanResult | undefined): void {
  if (result) db.run('INSERT OR REPLACE INTO sightings VALUES (?, ?, ?)', scope, path, JSON.stringify(result));
  else db.run('DELETE FROM sightings WHERE scope = ? AND path = ?', scope, path);
}
