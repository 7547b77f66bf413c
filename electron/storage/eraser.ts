import { messageOf } from '#shared/failure';
import type { Foundation } from '../foundation';
import { isAnyRunDriven } from '../runs/store/deleting';
import { MOMENT_MS } from '../store/database';
import { bytesInUse, deletionCount, eraseDeleted, shrinksInPlace } from '../store/erasure';
import { isDatabaseFailure } from '../store/failures';

/** Up to this size a rebuild takes under a second, which other writers and the window can wait out. */
const QUICK_REBUILD_BYTES = 32 * 2 ** 20;
/** Others cannot write while this one waits for a reader, so it is well below their own patience. */
const PATIENCE_MS = 2_000;

/** Decides when what was deleted is erased, and whether the database can be rebuilt for it just then. */
export interface Eraser {
  /** Rebuilds even a large database, unless a run is under way. Throws when the database fails. */
  eraseFully(): void;
  /** Takes up what a killed or blocked process left, as far as that keeps nobody waiting. */
  catchUp(): void;
  close(): void;
}

export function createEraser({ db, events, resident }: Pick<Foundation, 'db' | 'events' | 'resident'>): Eraser {
  let seen = deletionCount(db);
  let closed = false;

  function erase(patienceMs: number, hasTime: boolean): void {
    seen = deletionCount(db);
    const mayRebuild = (): boolean => bytesInUse(db) <= QUICK_REBUILD_BYTES || (hasTime && !isAnyRunDriven(db));
    db.waitingAtMost(patienceMs, () => eraseDeleted(db, mayRebuild));
  }

  function afterChange(): void {
    if (closed || deletionCount(db) === seen) return;
    // A window is not frozen for a large rebuild, unless only that can give the space back.
    erase(PATIENCE_MS, !resident || !shrinksInPlace(db));
    // Chats, triggers and outcomes show runs that may be gone.
    for (const topic of ['chats', 'triggers', 'outcomes'] as const) events.changed(topic);
  }

  const unsubscribe = events.subscribe((event) => {
    const isRunProgress = event.kind === 'changed' && event.topic === 'runs' && event.id !== undefined;
    // A microtask runs after the transaction, and before whoever asked for the deletion hears that it is done.
    if (event.kind === 'changed' && !isRunProgress) queueMicrotask(() => leavingDue(afterChange));
  });

  return {
    eraseFully: () => erase(PATIENCE_MS, true),
    catchUp: () => leavingDue(() => erase(MOMENT_MS, false)),
    close() {
      closed = true;
      unsubscribe();
    },
  };
}

/** The deletion itself has happened. What a failing database keeps from being erased stays due, and is shown so. */
function leavingDue(erase: () => void): void {
  try {
    erase();
  } catch (error) {
    if (!isDatabaseFailure(error)) console.error(`Repertoire could not erase what was deleted. ${messageOf(error)}`);
  }
}
