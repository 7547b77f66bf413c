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

interface Batch extends WriterEvents {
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
  const dirty = new Set<Batch>();
  let linger: NodeJS.Timeout | undefined;
  let urgent = false;

  function apply({ lease, writes }: Batch): boolean {
    if (!holds(db, lease)) return false;
    for (const write of writes) write();
    return true;
  }

  function conclude(batch: Batch, failure?: Failure): void {
    dirty.delete(batch);
    batch.writes = [];
    batch.broken = failure;
    if (failure) batch.onBroken(failure);
    else batch.onCommit();
    for (const { resolve, reject } of batch.waiting.splice(0)) failure ? reject(failure) : resolve();
  }

  function flush(): void {
    clearTimeout(linger);
    linger = undefined;
    urgent = false;
    const batches = [...dirty];
    if (batches.length === 0) return;
    let failures: (Failure | undefined)[];
    try {
      failures = db.transaction(() => batches.map((batch) => (apply(batch) ? undefined : leaseLost())));
    } catch (error) {
      failures = batches.map(() => storageFailure(error));
    }
    for (const [index, batch] of batches.entries()) conclude(batch, failures[index]);
  }

  return (lease, events) => {
    const batch: Batch = { lease, writes: [], waiting: [], ...events };
    return {
      defer(write) {
        if (batch.broken) return;
        batch.writes.push(write);
        dirty.add(batch);
        linger ??= setTimeout(flush, LINGER_MS);
      },
      durable() {
        if (batch.broken) return Promise.reject(batch.broken);
        if (!dirty.has(batch)) return Promise.resolve();
        if (!urgent) setImmediate(flush);
        urgent = true;
        return new Promise((resolve, reject) => batch.waiting.push({ resolve, reject }));
      },
      atomically(work) {
        if (batch.broken) throw batch.broken;
        try {
          const result = db.transaction(() => {
            if (!apply(batch)) throw leaseLost();
            batch.writes = [];
            const result = work();
            for (const write of batch.writes) write();
            return result;
          });
          conclude(batch);
          return result;
        } catch (error) {
          conclude(batch, storageFailure(error));
          throw batch.broken;
        }
      },
    };
  };
}
