import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { Failure, messageOf } from '#shared/failure';
import { explain, explaining, isBusy } from './failures';
import { MIGRATIONS } from './migrations';

/** The driver cuts a string at its first NUL, so text from people, programs and models is stored as JSON. */
export type SqlValue = string | number | null | Uint8Array;

/**
 * Reading never waits for a writer. Writing waits a few seconds for another process. When the file is locked, full,
 * read-only or failing, a call throws a `Failure` with the code `storage`; when it is damaged, `damaged_database`.
 */
export interface Database {
  readonly path: string;
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined;
  all<Row>(sql: string, ...values: SqlValue[]): Row[];
  /** Returns how many rows changed. */
  run(sql: string, ...values: SqlValue[]): number;
  /** Durable when it returns, and all or nothing. An inner transaction joins the outer one. */
  transaction<Result>(work: () => Result): Result;
  /** For a write on a reader's behalf. It gives nothing, and skips `work`, when another process holds the lock. */
  transactionIfFree<Result>(work: () => Result): Result | undefined;
  /** Whether a write that began now would get the lock at once. */
  isFree(): boolean;
  /** For a cache. It writes now if it can, or else in order once the lock is free. Closing drops what still waits. */
  whenFree(work: () => void): void;
  /** Runs `work` with another limit on each wait for a lock. */
  waitingAtMost<Result>(ms: number, work: () => Result): Result;
  /** Differs from its last answer when another process has committed since. */
  dataVersion(): number;
  close(): void;
}

const BUSY_TIMEOUT_MS = 5_000;
/** Long enough to let an ordinary commit pass, and too short for anyone to notice. */
export const MOMENT_MS = 50;
const RETRY_MS = 1_000;

export function openDatabase(path: string): Database {
  const connection = explaining(path, () => new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS }));
  try {
    const db = wrap(connection, path);
    // It has to come before the first page is written, and would take the write lock in a file that has one.
    if (pragma(db, 'page_count') === 0) connection.exec('PRAGMA auto_vacuum = INCREMENTAL');
    connection.exec(
      'PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON',
    );
    migrate(db, connection);
    return db;
  } catch (error) {
    connection.close();
    throw explain(path, error);
  }
}

/** The value of a pragma that is a number. */
export const pragma = (db: Database, name: string): number =>
  db.get<Record<string, number>>(`PRAGMA ${name}`)?.[name] ?? 0;

function wrap(connection: DatabaseSyncInstance, path: string): Database {
  const statements = new Map<string, ReturnType<typeof connection.prepare>>();
  const postponed: (() => void)[] = [];
  let retry: NodeJS.Timeout | undefined;
  let patience = BUSY_TIMEOUT_MS;

  function prepared(sql: string): ReturnType<typeof connection.prepare> {
    const statement = statements.get(sql) ?? connection.prepare(sql);
    statements.set(sql, statement);
    return statement;
  }

  function commit<Result>(work: () => Result): Result {
    try {
      const result = work();
      db.run('COMMIT');
      return result;
    } finally {
      if (connection.isTransaction) db.run('ROLLBACK');
    }
  }

  function setPatience(ms: number): void {
    patience = ms;
    connection.exec(`PRAGMA busy_timeout = ${ms}`);
  }

  function writePostponed(): void {
    try {
      db.transactionIfFree(() => {
        for (const work of postponed.splice(0)) work();
      });
    } finally {
      if (postponed.length > 0) retry = setTimeout(retryPostponed, RETRY_MS).unref();
    }
  }

  function retryPostponed(): void {
    try {
      writePostponed();
    } catch (error) {
      console.error(`Repertoire could not save what it had found. ${messageOf(error)}`);
    }
  }

  const db: Database = {
    path,
    get: (sql, ...values) => explaining(path, () => prepared(sql).get(...values)),
    all: (sql, ...values) => explaining(path, () => prepared(sql).all(...values)),
    run: (sql, ...values) => explaining(path, () => Number(prepared(sql).run(...values).changes)),
    transaction(work) {
      if (connection.isTransaction) return work();
      db.run('BEGIN IMMEDIATE');
      return commit(work);
    },
    transactionIfFree(work) {
      if (connection.isTransaction) return work();
      try {
        db.waitingAtMost(MOMENT_MS, () => connection.exec('BEGIN IMMEDIATE'));
      } catch (error) {
        if (isBusy(error)) return undefined;
        throw explain(path, error);
      }
      return commit(work);
    },
    isFree: () => db.transactionIfFree(() => true) ?? false,
    whenFree(work) {
      // Behind others it waits for their retry, so that a long scan pays for one wait and not for one a batch.
      if (postponed.push(work) === 1) writePostponed();
    },
    waitingAtMost(ms, work) {
      const before = patience;
      setPatience(ms);
      try {
        return work();
      } finally {
        setPatience(before);
      }
    },
    dataVersion: () => pragma(db, 'data_version'),
    close() {
      clearTimeout(retry);
      connection.close();
    },
  };
  return db;
}

function migrate(db: Database, connection: DatabaseSyncInstance): void {
  const version = (): number => pragma(db, 'user_version');
  if (version() > MIGRATIONS.length) {
    throw new Failure('newer_data', `${db.path} was written by a newer Repertoire. Update this one to open it.`);
  }
  if (version() === MIGRATIONS.length) return;
  db.transaction(() => {
    // Read again under the lock: another process may have migrated meanwhile.
    for (const migration of MIGRATIONS.slice(version())) {
      if (typeof migration === 'string') connection.exec(migration);
      else migration(connection);
    }
    connection.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  });
}
