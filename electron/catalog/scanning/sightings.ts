import type { Pace } from '../../base/pace';
import type { Database } from '../../store/database';
import type { Facts } from '../reading/facts';

/** What a scan learned about one candidate. A stamp changes whenever the files that it covers may have. */
export type Sighting = {
  /** Of the file that tells whether it is a program. */
  mainStamp: string;
  /** Of all its files. Empty when they have to be read again. */
  stamp: string;
  /** The version of the product that judged it. */
  judge: string;
  /** Absent when it is no program. */
  facts?: Facts;
};

/** By path within the scope. */
export type Sightings = Map<string, Sighting>;

type Row = { path: string; sighting: string };

const PAGE = 500;

export async function loadSightings(db: Database, scope: string, pace: Pace): Promise<Sightings> {
  const sightings: Sightings = new Map();
  for (let after: string | undefined = ''; after !== undefined; await pace()) {
    const page: Row[] = db.all<Row>(
      'SELECT path, sighting FROM sightings WHERE scope = ? AND path > ? ORDER BY path LIMIT ?',
      scope,
      after,
      PAGE,
    );
    for (const { path, sighting } of page) sightings.set(path, JSON.parse(sighting));
    after = page[PAGE - 1]?.path;
  }
  return sightings;
}

export function loadSighting(db: Database, scope: string, path: string): Sighting | undefined {
  const row = db.get<Row>('SELECT sighting FROM sightings WHERE scope = ? AND path = ?', scope, path);
  return row && JSON.parse(row.sighting);
}

/** A path without a sighting is forgotten. SQLite takes one JSON text much faster than it takes a statement a row. */
export function saveSightings(db: Database, scope: string, changes: ReadonlyMap<string, Sighting | undefined>): void {
  const json = JSON.stringify([...changes].filter(([, sighting]) => sighting));
  const gone = JSON.stringify([...changes.keys()].filter((path) => !changes.get(path)));
  db.run('INSERT OR REPLACE INTO sightings SELECT ?, value ->> 0, value -> 1 FROM json_each(?)', scope, json);
  db.run('DELETE FROM sightings WHERE scope = ? AND path IN (SELECT value FROM json_each(?))', scope, gone);
}
