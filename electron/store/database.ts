import { DatabaseSync } from '@photostructure/sqlite';
import { Failure } from '#shared/failure';
import { MIGRATIONS } from './migrations';

/** The driver cuts a string at its first NUL, so text from people, programs and models is stored as JSON. */
export type SqlValue = string | number | null | Uint8Array;

export interface Database {
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined;
  all<Row>(sql: string, ...values: SqlValue[]): Row[];
  /** Returns how many rows changed. */
  run(sql: string, ...values: SqlValue[]): number;
  /** Durable when it returns, and all or nothing. An inner transaction joins the outer one. */
  transaction<Result>(work: () => Result): Result;
  /** Differs from its last answer when another process has committed since. */
  dataVersion(): number;
  close(): void;
}

const BUSY_TIMEOUT_MS = 5_000;

export function openDatabase(path: string): Database {
  const connection = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
  connection.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON');
  const statements = new Map<string, ReturnType<typeof connection.prepare>>();
  const prepared = (sql: string): ReturnType<typeof connection.prepare> => {
    const statement = statements.get(sql) ?? connection.prepare(sql);
    statements.set(sql, statement);
    return statement;
  };

  const db: Database = {
    get: (sql, ...values) => prepared(sql).get(...values),
    all: (sql, ...values) => prepared(sql).all(...values),
    run: (sql, ...values) => Number(prepared(sql).run(...values).changes),
    transaction(work) {
      if (connection.isTransaction) return work();
      db.run('BEGIN IMMEDIATE');
      try {
        const result = work();
        db.run('COMMIT');
        return result;
      } finally {
        if (connection.isTransaction) db.run('ROLLBACK');
      }
    },
    dataVersion: () => db.get<{ data_version: number }>('PRAGMA data_version')?.data_version ?? 0,
    close: () => connection.close(),
  };

  const version = (): number => db.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
  if (version() > MIGRATIONS.length) {
    connection.close();
    throw new Failure('newer_data', `${path} was written by a newer Repertoire. Update this one to open it.`);
  }
  if (version() < MIGRATIONS.length) {
    db.transaction(() => {
      // Read again under the lock: another process may have migrated meanwhile.
      for (const migration of MIGRATIONS.slice(version())) {
        if (typeof migration === 'string') connection.exec(migration);
        else migration(connection);
      }
      connection.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
    });
  }
  return db;
}
