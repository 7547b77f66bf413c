import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { ROOT } from '../environment';
import { tempFolder } from '../files';

// An archive holds a data folder (`home`) beside the folders that it refers to, and the path where they lay.

const ARCHIVES = join(ROOT, 'test/fixtures/data-folders');
const archiveOf = (version: string) => join(ARCHIVES, `${version}.tar.gz`);
const databaseIn = (root: string) => new DatabaseSync(join(root, 'home/repertoire.db'));

export const keptVersions = () => readdirSync(ARCHIVES).map((name) => name.replace('.tar.gz', ''));

export function pack(root: string, version: string) {
  const db = databaseIn(root);
  db.exec("UPDATE runs SET owner_machine = 'elsewhere'; VACUUM");
  db.close();
  // A cache of where this machine's interpreter is.
  rmSync(join(root, 'home/python.json'));
  writeFileSync(join(root, 'origin'), root);
  execFileSync('tar', ['-czf', archiveOf(version), '--owner=0', '--group=0', '--numeric-owner', '-C', root, '.']);
}

/** Unpacks into a new folder. Stored paths are pointed there, and nothing else is changed. */
export function unpack(version: string) {
  const root = tempFolder();
  execFileSync('tar', ['-xzf', archiveOf(version), '-C', root]);
  const origin = readFileSync(join(root, 'origin'), 'utf8');
  const db = databaseIn(root);
  const textColumns = db.prepare(
    `SELECT t.name AS owner, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
     WHERE t.type = 'table' AND c.type = 'TEXT'`,
  );
  for (const { owner, name } of textColumns.all()) {
    db.prepare(`UPDATE "${owner}" SET "${name}" = replace("${name}", ?1, ?2) WHERE instr("${name}", ?1)`).run(
      origin,
      root,
    );
  }
  db.close();
  return root;
}
