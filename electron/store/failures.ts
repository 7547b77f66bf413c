import { Failure, isFailure, messageOf } from '#shared/failure';
import { holderOf } from './holder';

/** Primary result codes: https://sqlite.org/rescode.html */
const SQLITE = { perm: 3, busy: 5, readOnly: 8, io: 10, corrupt: 11, full: 13, cantOpen: 14, notADatabase: 26 };

const resultCode = (error: unknown): number => ((error as { errcode?: number } | undefined)?.errcode ?? 0) & 0xff;

export const isBusy = (error: unknown): boolean => resultCode(error) === SQLITE.busy;

/** The database itself has failed, which says nothing about the request that met it. */
export const isDatabaseFailure = (error: unknown): boolean =>
  isFailure(error, 'storage') || isFailure(error, 'damaged_database');

/** Runs `work`, and turns what SQLite says of the file at `path` into a `Failure`. A mistake in SQL stays a bug. */
export function explaining<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw explain(path, error);
  }
}

export function explain(path: string, error: unknown): unknown {
  switch (resultCode(error)) {
    case SQLITE.busy:
      return locked(path);
    case SQLITE.corrupt:
    case SQLITE.notADatabase:
      return damaged(path, messageOf(error));
    case SQLITE.perm:
    case SQLITE.readOnly:
    case SQLITE.cantOpen:
      return unwritable(path, messageOf(error));
    case SQLITE.full:
      return storage(`${path} cannot grow: the disk is full.`, 'Free some disk space, and try again.');
    case SQLITE.io:
      return storage(
        `${path} could not be read or written (${messageOf(error)}).`,
        'Check that its disk is connected, sound and not full, and try again.',
      );
    default:
      return error;
  }
}

/** `data` has the two parts apart, for a check that shows them apart. */
const failure = (code: string, detail: string, remedy: string, more = {}): Failure =>
  new Failure(code, `${detail} ${remedy}`, { data: { detail, remedy, ...more } });

const storage = (detail: string, remedy: string, more = {}): Failure => failure('storage', detail, remedy, more);

export const damaged = (path: string, cause: string): Failure =>
  failure(
    'damaged_database',
    `The database ${path} is damaged (${cause}).`,
    'Restore a backup with "repertoire backup restore FILE", which keeps the damaged one. To start afresh instead, move it out of the folder, with its -wal file if there is one.',
  );

export const unwritable = (path: string, cause: string): Failure =>
  storage(
    `${path} is read-only for you (${cause}).`,
    'Give yourself write access to the data folder and its files, or set REPERTOIRE_HOME to a copy that you can write.',
  );

function locked(path: string): Failure {
  const holder = holderOf(path);
  if (!holder) {
    return storage(
      `The database is locked by another process that has ${path} open.`,
      'Let it finish, or resume or quit it if it is suspended, and try again.',
    );
  }
  const { pid, name, stopped } = holder;
  const who = `The database is locked by process ${pid} (${name})`;
  return stopped
    ? storage(
        `${who}, which was stopped while writing to ${path}.`,
        `Resume it with "fg" in its terminal or "kill -CONT ${pid}", or end it with "kill -KILL ${pid}", and try again.`,
        { pid },
      )
    : storage(`${who}, which is writing to ${path}.`, 'Let it finish, or quit it, and try again.', { pid });
}
