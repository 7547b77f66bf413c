import { digestOf } from '#shared/digest';
import { Failure } from '#shared/failure';
import type { Json } from '#shared/json';
import type { Database } from '../../store/database';

/** A request that may come again under the same idempotency key. Without a key, each one is new. */
export interface KeyedRequest {
  /** The run that it was already applied to. Throws when the key was used for something else. */
  appliedTo(): string | undefined;
  /** Call in the transaction that applies it. Returns `runId`. */
  record(runId: string): string;
}

export function keyedRequest(db: Database, scope: string, key: string | undefined, request: Json): KeyedRequest {
  if (key === undefined) return { appliedTo: () => undefined, record: (runId) => runId };
  const scoped = JSON.stringify([scope, key]);
  const digest = digestOf(request);
  return {
    appliedTo() {
      const first = db.get<{ digest: string; run_id: string }>('SELECT * FROM run_requests WHERE key = ?', scoped);
      if (!first || first.digest === digest) return first?.run_id;
      const cause = `The key "${key}" was already used for a different request, on run ${first.run_id}.`;
      throw new Failure('idempotency_conflict', `${cause} Use a new key.`);
    },
    record(runId) {
      db.run('INSERT INTO run_requests VALUES (?, ?, ?)', scoped, digest, runId);
      return runId;
    },
  };
}
