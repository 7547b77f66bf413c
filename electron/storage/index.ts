import { setTimeout as delay } from 'node:timers/promises';
import { checked, type Service } from '#shared/contract/procedure';
import { days, retention, type storage } from '#shared/contract/storage';
import { Failure, messageOf } from '#shared/failure';
import { isSweepDue } from '../changes/sweep';
import { deleteExpiredEvals } from '../evals/deleting';
import type { Foundation } from '../foundation';
import { sweep } from '../python/dependencies/cache';
import { pythonCacheOf } from '../python/packages';
import { countExpiredRuns, countRuns, deleteExpiredRuns } from '../runs/store/deleting';
import { streamedBytes } from '../store/content';
import { isErased, markForErasing } from '../store/erasure';
import { checkDatabase } from './check';
import { measureParts } from './contents';
import { createEraser } from './eraser';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** Pruning lets go of the write lock between batches, for long enough that a waiting process gets it. */
const BATCH = { trees: 200, pauseMs: 120 };

/** Looks after the data folder: what it holds, how long it keeps runs, and that what was deleted is gone. */
export interface Storage extends Service<typeof storage> {
  /** False while traces of something that was deleted may be left in the database's files. */
  isErased(): boolean;
  /** Resolves when the large files of what was deleted are gone too. */
  swept(): Promise<void>;
  close(): Promise<void>;
}

export function createStorage(deps: Pick<Foundation, 'home' | 'db' | 'events' | 'resident' | 'env'>): Storage {
  const { home, db, events, resident } = deps;
  const eraser = createEraser(deps);
  let rebuiltAt = 0;
  let closed = false;

  const isAllErased = (): boolean => isErased(db) && !isSweepDue(db);

  const keepRunsDays = (): number | null =>
    db.get<{ days: number | null }>('SELECT keep_runs_days AS days FROM retention')?.days ?? null;

  const cutoff = (olderThanDays: number): number => Date.now() - checked(days, olderThanDays) * DAY_MS;

  async function prune(olderThanDays: number): Promise<number> {
    const endedBefore = cutoff(olderThanDays);
    // Looked at without the lock, so that a host with nothing to delete never writes.
    const hasMore = (): boolean => !closed && countExpiredRuns(db, endedBefore) > 0;
    let deleted = 0;
    try {
      while (hasMore()) {
        deleted += deleteExpiredRuns(db, endedBefore, BATCH.trees);
        if (hasMore()) await delay(BATCH.pauseMs);
      }
      if (!closed && deleteExpiredEvals(db, endedBefore) > 0) events.changed('evals');
      return deleted;
    } finally {
      if (deleted > 0) events.changed('runs');
    }
  }

  async function applyRetention(): Promise<void> {
    eraser.catchUp();
    const chosen = keepRunsDays();
    // Waiting for another process would freeze the window, and the next hour will do.
    if (chosen !== null && db.isFree()) await prune(chosen);
  }

  async function inBackground(chore: () => unknown): Promise<void> {
    try {
      await chore();
    } catch (error) {
      console.error(`Repertoire could not tidy its data folder, and will try again. ${messageOf(error)}`);
    }
  }

  async function hourly(): Promise<void> {
    await applyRetention();
    await sweep(pythonCacheOf(deps));
    // A large rebuild pauses the window, so it is neither done at the start nor more than once a day.
    if (closed || isAllErased() || Date.now() - rebuiltAt < DAY_MS || !db.isFree()) return;
    await eraser.eraseFully({ asked: false });
    if (!closed && isAllErased()) rebuiltAt = Date.now();
  }

  const timer = resident ? setInterval(inBackground, HOUR_MS, hourly).unref() : undefined;
  const starting = inBackground(resident ? applyRetention : eraser.catchUp);

  return {
    isErased: isAllErased,
    swept: eraser.swept,
    async contents() {
      const parts = await measureParts(home, streamedBytes(db));
      const bytes = parts.reduce((sum, part) => sum + part.bytes, 0);
      return { path: home, bytes, parts, runCount: countRuns(db), erased: isAllErased() };
    },
    check: () => checkDatabase(db),
    retention: async () => ({ keepRunsDays: keepRunsDays() }),
    async setRetention(request) {
      db.run('UPDATE retention SET keep_runs_days = ?', checked(retention, request).keepRunsDays);
    },
    countExpired: async ({ olderThanDays }) => countExpiredRuns(db, cutoff(olderThanDays)),
    prune: ({ olderThanDays }) => prune(olderThanDays),
    async compact() {
      markForErasing(db);
      await eraser.eraseFully({ asked: true });
      if (isAllErased()) return;
      const cause = 'a run is under way, or another process is in the middle of reading it';
      throw new Failure('busy', `The database cannot be compacted while ${cause}. Try again when that is over.`);
    },
    async close() {
      closed = true;
      clearInterval(timer);
      await starting;
      await eraser.close();
    },
  };
}
