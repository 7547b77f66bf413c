import { readParts } from './content';
import type { Database } from './database';
import { damaged } from './failures';

/** Reads every page, and throws `damaged_database` at the first fault. */
export function verify(db: Database): void {
  // Or pages would be checked as they were when this connection last read them.
  db.run('PRAGMA shrink_memory');
  const verdict = db.get<{ integrity_check: string }>('PRAGMA integrity_check(1)')?.integrity_check ?? '';
  if (verdict !== 'ok') throw damaged(db.path, verdict.replace(/^\*.*\n/, ''));
  // SQLite checks structure only, and the last page of a long value has none.
  verifyContent(db);
  verifyTexts(db);
}

/** Content that another process deletes meanwhile is no fault, so all is read as of one moment. */
function verifyContent(db: Database): void {
  db.run('SAVEPOINT verify');
  try {
    for (const { digest } of db.all<{ digest: string }>('SELECT digest FROM content WHERE digest IS NOT NULL')) {
      for (const _part of readParts(db, digest));
    }
  } finally {
    db.run('RELEASE verify');
  }
}

/** No text is ever stored with a NUL, and a page that a disk has lost reads as nothing else. */
function verifyTexts(db: Database): void {
  const columns = db.all<{ owner: string; name: string }>(
    `SELECT t.name AS owner, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
     WHERE t.type = 'table' AND c.type = 'TEXT'`,
  );
  for (const { owner, name } of columns) {
    if (db.get(`SELECT 1 FROM "${owner}" WHERE instr(CAST("${name}" AS BLOB), x'00')`)) {
      throw damaged(db.path, `part of a value in ${owner} is lost`);
    }
  }
}
