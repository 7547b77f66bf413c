import { setTimeout as delay } from 'node:timers/promises';
import { isFailure, messageOf } from '#shared/failure';
import type { Database } from '../../../store/database';
import { readRun } from '../../store/runs';
import type { Exchange } from './exchange';
import type { Mirror } from './mirror';

/** A run that has just moved is looked at soon again, and a quiet one ever more seldom. */
const PAUSE_MS = { least: 50, awaited: 1_000, most: 5_000 };

/** Keeps one root run's mirror current. */
export interface Follower {
  push(): Promise<void>;
  /** Sends, then reads, starting no earlier than now. A failure also becomes the run's notice. */
  sync(): Promise<void>;
  /** Syncs until `isDone`, which is given the failure, if the sync had one. */
  until(isDone: (failure?: unknown) => boolean, options: { awaited: boolean }): Promise<void>;
}

/** Runs one at a time. All who ask while it is under way share the next. */
function inTurn(work: () => Promise<void>): () => Promise<void> {
  let current = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    next ??= current.then(() => {
      next = undefined;
      return work();
    });
    current = next.catch(() => {});
    return next;
  };
}

export function createFollower(
  { db, mirror, closing }: { db: Database; mirror: Mirror; closing: AbortSignal },
  id: string,
  exchange: () => Promise<Exchange>,
): Follower {
  let hurry = new AbortController();
  const push = inTurn(async () => (await exchange()).push());
  const sync = inTurn(async () => {
    try {
      await push();
      await (await exchange()).pull();
    } catch (error) {
      if (!closing.aborted && !isFailure(error, 'unknown_run')) mirror.note(id, { notice: messageOf(error) });
      throw error;
    }
  });
  const mark = (): string => `${mirror.syncState(id).history} ${readRun(db, id).arrivals}`;

  return {
    sync,
    push() {
      hurry.abort();
      hurry = new AbortController();
      return push();
    },
    async until(isDone, { awaited }) {
      let pause = PAUSE_MS.least;
      let seen = '';
      while (!closing.aborted) {
        const signal = AbortSignal.any([closing, hurry.signal]);
        const failure = await sync().catch((error: unknown) => error);
        if (closing.aborted || isDone(failure)) return;
        pause = seen === mark() ? Math.min(pause * 1.5, awaited ? PAUSE_MS.awaited : PAUSE_MS.most) : PAUSE_MS.least;
        seen = mark();
        await delay(pause, undefined, { signal, ref: awaited }).catch(() => {});
      }
    },
  };
}
