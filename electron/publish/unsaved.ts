import type { authoring, Edit } from '#shared/contract/authoring';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import { changeCatalog } from '../catalog/records';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Database } from '../store/database';
import { TABLES_BY_PATH } from '../store/program-paths';
import { editableLocation, fileOf, isProgram } from './location';

export type Unsaved = Pick<Service<typeof authoring>, 'unsavedEdits' | 'keepEdit' | 'stranded' | 'relocate'>;

type Deps = Pick<Foundation, 'db' | 'events'>;
type Address = { path: string; file: string };

export function editsOf(db: Database, path: string): Map<string, Edit> {
  const sql = 'SELECT file, edit FROM unsaved_edits WHERE path = ? ORDER BY file';
  return new Map(db.all<{ file: string; edit: string }>(sql, path).map(({ file, edit }) => [file, JSON.parse(edit)]));
}

export function keepEdit({ db, events }: Deps, { path, file }: Address, edit: Edit | null): void {
  if (edit) db.run('INSERT OR REPLACE INTO unsaved_edits VALUES (?, ?, ?)', path, file, JSON.stringify(edit));
  else db.run('DELETE FROM unsaved_edits WHERE path = ? AND file = ?', path, file);
  events.changed('drafts');
}

/** Drops the unsaved text only if it is what was saved, since another window may have typed on. */
export function settleEdit(deps: Deps, address: Address, saved: Edit, version: string | null): void {
  deps.db.transaction(() => {
    const kept = editsOf(deps.db, address.path).get(address.file);
    if (kept?.text === saved.text) keepEdit(deps, address, null);
    else if (kept?.basedOn === saved.basedOn) keepEdit(deps, address, { ...kept, basedOn: version });
  });
}

/** Text that was typed in the editor and is not in its file yet. */
export function createUnsaved(deps: Foundation & { formats: Formats }): Unsaved {
  const { db, events } = deps;
  return {
    unsavedEdits: async ({ path }) => [...editsOf(db, path)],
    keepEdit: async ({ edit, ...address }) => keepEdit(deps, address, edit),
    stranded: async () =>
      db
        .all<{ path: string }>('SELECT DISTINCT path FROM unsaved_edits ORDER BY path')
        .filter(({ path }) => !isProgram(deps, path))
        .map(({ path }) => ({ path, files: [...editsOf(db, path).keys()] })),
    async relocate({ path: from, to }) {
      if (isProgram(deps, from)) throw new Failure('exists', `${from} is still there. Open it instead.`);
      const location = editableLocation(deps, to);
      const { path } = location;
      const taken = editsOf(db, path);
      for (const file of editsOf(db, from).keys()) {
        fileOf(location, file);
        if (taken.has(file)) {
          throw new Failure('exists', `${file} has unsaved text in ${path} too. Save or discard that first.`);
        }
      }
      changeCatalog(deps, () => {
        for (const table of TABLES_BY_PATH) db.run(`UPDATE OR IGNORE ${table} SET path = ? WHERE path = ?`, path, from);
      });
      events.changed('drafts');
      return { path };
    },
  };
}
