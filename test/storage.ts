import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { SqlValue } from '#host/store/database';
import { type Database, openDatabase } from '#host/store/database';
import { colossus } from './programs';
import { from, step } from './workflows';

export const ECHO = colossus('echo', [step.emit('got', from('/inputs'))]);

export const databaseIn = (home: string) => join(home, 'repertoire.db');

/** By another process, since closing one of the database's files here would drop this process's locks. */
export const filesHolding = (folder: string, text: string) =>
  spawnSync('grep', ['-rlaF', text, '.'], { cwd: folder, encoding: 'utf8' }).stdout.split('\n').filter(Boolean);

export const unpacked = (backup: string) => execFileSync('gzip', ['-dc', backup], { maxBuffer: 2 ** 28 });

export function reading<Result>(home: string, read: (db: Database) => Result) {
  const db = openDatabase(databaseIn(home));
  try {
    return read(db);
  } finally {
    db.close();
  }
}

export const query = <Row>(home: string, sql: string, ...values: SqlValue[]) =>
  reading(home, (db) => db.all<Row>(sql, ...values));

/** Another process that runs this SQL and then stays as it is. Gives it, and the function that ends it. */
export async function holdDatabase(home: string, sql: string) {
  const script = `import sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
for statement in sys.argv[2].split(";"): db.execute(statement)
print(flush=True)
sys.stdin.read()`;
  const child = spawn('python3', ['-c', script, databaseIn(home), sql]);
  const closed = once(child, 'close');
  async function end() {
    child.kill('SIGKILL');
    await closed;
  }
  onTestFinished(end);
  await once(child.stdout, 'data');
  return { child, end };
}
