import { messageOf } from '#shared/failure';
import { isSweepDue, sweepCopies } from '../changes/sweep';
import { removeStaleCopies } from '../files/copies';
import { expireUploads } from '../files/uploads';
import type { Foundation } from '../foundation';
import { isAnyRunDriven } from '../runs/store/deleting';
import { findRun } from '../runs/store/runs';
import { hasUnheldContent, streamedBytes, sweepContent } from '../store/content';
import { MOMENT_MS } from '../store/database';
import { bytesInUse, deletionCount, eraseDeleted, isReleaseDue, shrinksInPlace } from '../store/erasure';
import { isDatabaseFailure } from '../store/failures';

/** Up to this size a rebuild takes under a second, which other writers and the window can wait out. */
const QUICK_REBUILD_BYTES = 32 * 2 ** 20;
/** A rebuild copies every stored file, so with more than this it is done only when a person asks. */
const MOST_FILE_BYTES_UNASKED = 256 * 2 ** 20;
/** Others cannot write while this one waits for a reader, so it is well below their own patience. */
const PATIENCE_MS = 2_000;

/** Decides when what was deleted is erased, and whether the database can be rebuilt for it just then. */
export interface Eraser {
  /** Rebuilds even a large database, unless a run is under way. Throws when the database fails. */
  eraseFully(options: { asked: boolean }): Promise<void>;
  /** Takes up what a killed or blocked process left, as far as that keeps nobody waiting. */
  catchUp(): void;
  /** Resolves when the large files that nothing holds have been dealt with, which takes a while. */
  swept(): Promise<void>;
  close(): Promise<void>;
}

export function createEraser(deps: Pick<Foundation, 'home' | 'db' | 'events' | 'resident'>): Eraser {
  const { home, db, events, resident } = deps;
  let seen = deletionCount(db);
  let sweeping = Promise.resolve();
  let closed = false;

  const hasFewFiles = (): boolean => streamedBytes(db) <= MOST_FILE_BYTES_UNASKED;
  const removeCopies = (): void => removeStaleCopies(home, (id) => findRun(db, id) !== undefined);
  const sweepDueCopies = async (): Promise<void> => (isSweepDue(db) ? sweepCopies(deps).catch(leaveDue) : undefined);

  function erase(patienceMs: number, hasTime: () => boolean): void {
    seen = deletionCount(db);
    if (isReleaseDue(db)) removeCopies();
    const mayRebuild = (): boolean => bytesInUse(db) <= QUICK_REBUILD_BYTES || (hasTime() && !isAnyRunDriven(db));
    db.waitingAtMost(patienceMs, () => eraseDeleted(db, mayRebuild));
  }

  /** Erases at once, unless large files have to be swept first. A window that is closing leaves those for its next start. */
  function sweepAndErase(patienceMs: number, hasTime: () => boolean): void {
    // Most of it is done at once. An earlier sweep that is still at work turns it away, so it then has a second try.
    if (isSweepDue(db)) sweeping = Promise.all([sweeping, sweepDueCopies()]).then(sweepDueCopies);
    erase(patienceMs, hasTime);
    if (!hasUnheldContent(db)) return;
    const goesOn = (): boolean => !(closed && resident);
    sweeping = sweeping
      .then(() => sweepContent(db, goesOn))
      .then(() => (goesOn() ? erase(patienceMs, hasTime) : undefined))
      .catch(leaveDue);
  }

  function afterChange(): void {
    if (closed || deletionCount(db) === seen) return;
    // A window is not frozen for a large rebuild, unless only that can give the space back.
    sweepAndErase(PATIENCE_MS, () => (!resident && hasFewFiles()) || !shrinksInPlace(db));
    // These show runs that may be gone.
    for (const topic of ['chats', 'triggers', 'outcomes', 'evals'] as const) events.changed(topic);
  }

  const unsubscribe = events.subscribe((event) => {
    const isRunProgress = event.kind === 'changed' && event.topic === 'runs' && event.id !== undefined;
    // A microtask runs after the transaction, and before whoever asked for the deletion hears that it is done.
    if (event.kind === 'changed' && !isRunProgress) queueMicrotask(() => leavingDue(afterChange));
  });

  return {
    async eraseFully({ asked }) {
      sweeping = sweeping.then(() => sweepCopies(deps)).catch(leaveDue);
      await sweeping;
      await sweepContent(db, () => !closed);
      if (!closed) erase(PATIENCE_MS, () => asked || hasFewFiles());
    },
    catchUp: () =>
      leavingDue(() => {
        expireUploads(db);
        // A command that has deleted nothing does not look through them all.
        if (resident) removeCopies();
        sweepAndErase(MOMENT_MS, () => false);
      }),
    swept: () => sweeping,
    async close() {
      closed = true;
      unsubscribe();
      await sweeping;
    },
  };
}

function leavingDue(erase: () => void): void {
  try {
    erase();
  } catch (error) {
    leaveDue(error);
  }
}

/** The deletion itself has happened. What a failing database keeps from being erased stays due, and is shown so. */
function leaveDue(error: unknown): void {
  if (!isDatabaseFailure(error)) console.error(`Repertoire could not erase what was deleted. ${messageOf(error)}`);
}
