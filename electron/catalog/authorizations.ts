import { type Access, accessIn } from '#shared/needs';
import type { Database } from '../store/database';
import { idOf, type Place } from './records';

/** What a program may ask for, or null once it is revoked. */
export type Authorization = Access | null;

/** It binds a place and a public name, whether or not the files are there. */
export type AuthorizationRecord = Place & { name: string; authorization: Authorization };

/** Gives undefined for a program that was never authorized or revoked. */
export type AuthorizationOf = (place: Place, name: string) => Authorization | undefined;

type Row = Place & { name: string; abilities: string | null; connections: string | null; packages: string | null };

/** The name in a migrated record that holds for whatever stands at its place. */
const ANY_NAME = '';

export function authorizationRecords(db: Database): AuthorizationRecord[] {
  return db
    .all<Row>('SELECT scope, path, name, abilities, connections, packages FROM authorizations')
    .map(({ scope, path, name, abilities, connections, packages }) => ({
      scope,
      path,
      name,
      authorization:
        abilities === null
          ? null
          : accessIn({
              abilities: JSON.parse(abilities),
              connections: JSON.parse(connections ?? '[]'),
              packages: JSON.parse(packages ?? '[]'),
            }),
    }));
}

export function loadAuthorizations(db: Database): AuthorizationOf {
  const keyOf = (place: Place, name: string): string => `${idOf(place)}\0${name}`;
  const byKey = new Map(authorizationRecords(db).map((record) => [keyOf(record, record.name), record]));
  return (place, name) => (byKey.get(keyOf(place, name)) ?? byKey.get(keyOf(place, ANY_NAME)))?.authorization;
}

/** By id, a name that is authorized at each place. */
export function authorizedNames(db: Database): Map<string, string> {
  return new Map(
    authorizationRecords(db).flatMap((record) => (record.authorization ? [[idOf(record), record.name]] : [])),
  );
}

export function saveAuthorizations(db: Database, records: AuthorizationRecord[]): void {
  const rows = records.map(({ scope, path, name, authorization }) => [
    scope,
    path,
    name,
    authorization?.abilities,
    authorization?.connections,
    authorization?.packages,
  ]);
  const columns = 'value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5';
  db.run(`INSERT OR REPLACE INTO authorizations SELECT ${columns} FROM json_each(?)`, JSON.stringify(rows));
}
