import { Failure, isFailure, messageOf } from '#shared/failure';
import type { Database } from '../../store/database';
import { isDatabaseFailure } from '../../store/failures';
import { holds, type Lease } from '../store/leases';

/** Long enough for a driver to make its next call, so that a result and the next intent share one commit. */
const LINGER_MS = 10;

/** Writes to one run, in order, for as long as its lease holds. */
export interface Writer {
  /** Goes out with the next commit, which is never far off. */
  defer(write: () => unknown): void;
  /** Resolves once all that was deferred is on disk. */
  durable(): Promise<void>;
  /** Commits what was deferred together with `work`, now. */
  atomically<Result>(work: () => Result): Result;
}

export interface WriterEvents {
  onCommit(): void;
  /** The lease was lost or the database failed. Nothing more will be written. */
  onBroken(failure: Failure): void;
}

interface Backlog extends WriterEvents {
  lease: Lease;
  writes: (() => unknown)[];
  waiting: { resolve(): void; reject(failure: Failure): void }[];
  broken?: Failure;
}

export const leaseLost = (): Failure => new Failure('lease_lost', 'Another process has taken this run over.');

export function storageFailure(error: unknown): Failure {
  if (isFailure(error) && !isDatabaseFailure(error)) return error;
  return new Failure('storage', `The run could not be saved. ${messageOf(error)}`);
}

/** Runs that write in the same turn of the event loop share one commit, and so one wait for the disk. */
export function createWriters(db: Database): (lease: Lease, events: WriterEvents) => Writer {
  const dirty = new Set<Backlog>();
  let linger: NodeJS.Timeout | undefined;
  let urgent = false;

  function apply({ lease, writes }: Backlog): boolean {
    if (!holds(db, lease)) return false;
    for (const write of writes) write();
    return true;
  }

  function conclude(backlog: Backlog, failure?: Failure): void {
    dirty.delete(backlog);
    backlog.writes = [];
    backlog.broken = failure;
    if (failure) backlog.onBroken(failure);
    else backlog.onCommit();
    for (const { resolve, reject } of backlog.waiting.splice(0)) failure ? reject(failure) : resolve();
  }

  function flush(): void {
    clearTimeout(linger);
    linger = undefined;
    urgent = false;
    const backlogs = [...dirty];
    if (backlogs.length === 0) return;
    let failures: (Failure | undefined)[];
    try {
      failures = db.transaction(() => backlogs.map((backlog) => (apply(backlog) ? undefined : leaseLost())));
    } catch (error) {
      failures = backlogs.map(() => storageFailure(error));
    }
    for (const [index, backlog] of backlogs.entries()) conclude(backlog, failures[index]);
  }

  return (lease, events) => {
    const backlog: Backlog = { lease, writes: [], waiting: [], ...events };
    return {
      defer(write) {
        if (backlog.broken) return;
        backlog.writes.push(write);
        dirty.add(backlog);
        linger ??= setTimeout(flush, LINGER_MS);
      },
      durable() {
        if (backlog.broken) return Promise.reject(backlog.broken);
        if (!dirty.has(backlog)) return Promise.resolve();
        if (!urgent) setImmediate(flush);
        urgent = true;
        return new Promise((resolve, reject) => backlog.waiting.push({ resolve, reject }));
      },
      atomically(work) {
        if (backlog.broken) throw backlog.broken;
        try {
          const result = db.transaction(() => {
            if (!apply(backlog)) throw leaseLost();
            backlog.writes = [];
            const result = work();
            for (const write of backlog.writes) write();
            return result;
          });
          conclude(backlog);
          return result;
        } catch (error) {
          conclude(backlog, storageFailure(error));
          throw backlog.broken;
        }
      },
    };
  };
}
