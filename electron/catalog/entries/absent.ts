import type { Database } from '../../store/database';
import { type AuthorizationRecord, authorizationRecords } from '../authorizations';
import { idOf } from '../records';
import { placesOf } from './entries';
import type { Names } from './names';

/** The records of programs that are not in the catalog now, as when their checkout is on another branch. */
export function absentRecords(db: Database, names: Names): AuthorizationRecord[] {
  const isListed = (record: AuthorizationRecord): boolean =>
    (names.get(record.name) ?? []).flatMap(placesOf).some((place) => idOf(place) === idOf(record));
  return authorizationRecords(db).filter((record) => !isListed(record));
}
