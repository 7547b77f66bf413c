import { randomBytes } from 'node:crypto';
import { basename, join, relative } from 'node:path';
import { Failure } from '#shared/failure';
import { isWithin, requireFolder } from '../base/paths';
import { boundSources, changeCatalog, type SourceRow } from '../catalog/records';
import type { Foundation } from '../foundation';
import { TABLES_BY_PATH } from '../store/program-paths';

type Deps = Pick<Foundation, 'db' | 'events' | 'home'>;

export function sourceById({ db }: Deps, id: string): SourceRow {
  const source = boundSources(db).find((row) => row.id === id);
  if (!source) throw new Failure('not_found', `No source has the id ${id}.`);
  return source;
}

export function realFolder(typed: string): string {
  return requireFolder(typed, (cause) => new Failure('not_found', typed ? `${cause}.` : 'Name a folder.'));
}

/** Why a folder cannot be bound beside the others: a program in two sources would be ambiguous with itself. */
export function overlap({ db, home }: Deps, path: string, selfId?: string): Failure | undefined {
  if (isWithin(home, path)) return new Failure('overlapping_source', `${path} is part of the data folder.`);
  const other = boundSources(db).find(
    (row) => row.id !== selfId && !row.url && (isWithin(row.path, path) || isWithin(path, row.path)),
  );
  return (
    other && new Failure('overlapping_source', `${path} overlaps ${other.path}, which is bound. Unbind that first.`)
  );
}

/** The source that has, or once had, this folder. */
export function formerId({ db }: Deps, path: string): string | undefined {
  return db.get<{ id: string }>('SELECT id FROM sources WHERE path = ?', path)?.id;
}

/** The source that was added by this URL, bound or not. */
export function formerClone({ db }: Deps, url: string): SourceRow | undefined {
  return db.get('SELECT id, label, path, url, missing FROM sources WHERE url = ?', url);
}

/** Returns the source's id. */
export function saveBinding(deps: Deps, path: string, label = basename(path), url: string | null = null): string {
  changeCatalog(deps, () => {
    const sql =
      'INSERT INTO sources (id, label, path, url) VALUES (?, ?, ?, ?) ON CONFLICT (path) DO UPDATE SET bound = 1';
    deps.db.run(sql, randomBytes(4).toString('hex'), label, path, url);
  });
  return formerId(deps, path) ?? '';
}

export function removeBinding(deps: Deps, id: string): void {
  changeCatalog(deps, () => {
    deps.db.run('UPDATE sources SET bound = 0 WHERE id = ?', id);
    deps.db.run('DELETE FROM authorizations WHERE scope = ? AND abilities IS NOT NULL', id);
    deps.db.run('DELETE FROM sightings WHERE scope = ?', id);
  });
}

/** Authorizations are relative to the source, so they move with it. */
export function moveBinding(deps: Deps, { id, path: from }: SourceRow, path: string, label = basename(path)): void {
  const { db } = deps;
  changeCatalog(deps, () => {
    const former = formerId(deps, path);
    if (former && former !== id) {
      // What was revoked while this folder was a source of its own stays revoked.
      db.run('UPDATE OR IGNORE authorizations SET scope = ? WHERE scope = ?', id, former);
      db.run('DELETE FROM sources WHERE id = ?', former);
    }
    db.run('UPDATE sources SET path = ?, label = ? WHERE id = ?', path, label, id);
    // Files keep their stamps when they move, yet a package is judged by its folder's name too.
    db.run("DELETE FROM sightings WHERE scope = ? AND path = '.'", id);
    for (const table of TABLES_BY_PATH) {
      for (const { path: old } of db.all<{ path: string }>(`SELECT DISTINCT path FROM ${table}`)) {
        if (!isWithin(from, old)) continue;
        db.run(`UPDATE OR REPLACE ${table} SET path = ? WHERE path = ?`, join(path, relative(from, old)), old);
      }
    }
  });
}
