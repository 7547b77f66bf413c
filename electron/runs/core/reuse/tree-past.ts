import { createMatcher, type Matcher } from '#shared/reuse/matcher';
import type { Past } from '#shared/reuse/past';
import type { PastStore } from '../ports';
import { restoreCall } from './kept';

/** What one process knows of the past that a run shares with its children. */
export interface TreePast {
  calls: Past;
  matcher: Matcher;
  mark(name: string): string | undefined;
  /** The first value stays. Like all that changes the matcher, it needs `changePast`. */
  addMark(name: string, value: string): void;
  /** Learns of the marks that other processes have made. */
  catchUp(): void;
}

const known = new WeakMap<PastStore, TreePast>();

function open(store: PastStore): TreePast {
  const calls = store.calls().map((call) => restoreCall(call, store.readPiece));
  const marks = new Map<string, string>();

  function addMark(name: string, value = ''): void {
    if (marks.has(name)) return;
    store.addMark({ position: marks.size, name, value });
    marks.set(name, value);
  }

  return {
    calls,
    matcher: createMatcher(calls, { has: (name) => marks.has(name), add: addMark }),
    mark: (name) => marks.get(name),
    addMark,
    catchUp() {
      for (const { name, value } of store.marksFrom(marks.size)) marks.set(name, value);
    },
  };
}

/** As it stands now. */
export function currentPast(store: PastStore): TreePast {
  const past = known.get(store) ?? open(store);
  known.set(store, past);
  past.catchUp();
  return past;
}

/** The marks are made under the lock, so that no two runs of a tree take the same call, in whatever processes they are. */
export function changePast<Result>(
  store: PastStore,
  atomically: (work: () => Result) => Result,
  change: (past: TreePast) => Result,
): Result {
  try {
    return atomically(() => change(currentPast(store)));
  } catch (error) {
    // What is in memory may have got ahead of what was stored.
    known.delete(store);
    throw error;
  }
}
