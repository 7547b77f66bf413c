import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect } from 'vitest';
import { ROOT } from '../environment';
import { tempFolder } from '../files';
import { MOCK_KEY } from '../mock-provider';
import { SHOWN } from './waiting';

// An archive holds a data folder (`home`) beside the folders that it refers to, and the path where they lay.

/** Each version keeps two: one with a little of everything, and one with a waiting run of every kind. See also earlier-agents.ts and author.test.ts. */
type Kind = 'general' | 'waiting' | 'agents' | 'author';

const ARCHIVES = join(ROOT, 'test/fixtures/data-folders');
const FOLDERS = {
  general: ARCHIVES,
  waiting: join(ARCHIVES, 'waiting'),
  agents: join(ARCHIVES, 'agents'),
  author: join(ARCHIVES, 'author'),
};
const SUFFIX = '.tar.gz';

/** Where this machine's interpreter and its pytest are. */
const CACHES = ['python.json', 'pytest.json', 'python'];

const archiveOf = (version: string, kind: Kind) => join(FOLDERS[kind], version + SUFFIX);
const databaseIn = (root: string) => new DatabaseSync(join(root, 'home/repertoire.db'));

export const keptVersions = (kind: Kind = 'general') =>
  readdirSync(FOLDERS[kind]).flatMap((name) => (name.endsWith(SUFFIX) ? basename(name, SUFFIX) : []));

export function pack(root: string, version: string, kind: Kind = 'general') {
  const db = databaseIn(root);
  db.exec("UPDATE runs SET owner_machine = 'elsewhere'; VACUUM");
  db.close();
  for (const cache of CACHES) rmSync(join(root, 'home', cache), { recursive: true, force: true });
  writeFileSync(join(root, 'origin'), root);
  const tar = execFileSync('tar', ['-c', '--owner=0', '--group=0', '--numeric-owner', '-C', root, '.'], {
    maxBuffer: Infinity,
  });
  // A host's name can be as short as to occur by chance, so it is looked for as a value and in an address.
  const secrets = [ROOT, homedir(), `"${hostname()}`, `@${hostname()}`, MOCK_KEY];
  const traces = secrets.filter((secret) => tar.includes(secret));
  expect(traces, 'what the archive would tell of this machine').toEqual([]);
  writeFileSync(archiveOf(version, kind), gzipSync(tar, { level: 9 }));
}

/** Unpacks into a new folder. Stored paths are pointed there, and nothing else is changed. */
export function unpack(version: string, kind: Kind = 'general') {
  const root = tempFolder();
  execFileSync('tar', ['-xzf', archiveOf(version, kind), '-C', root]);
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
  const shown = join(root, SHOWN);
  if (existsSync(shown)) writeFileSync(shown, readFileSync(shown, 'utf8').replaceAll(origin, root));
  return root;
}
