import { pieceReader } from '../../store/content';
import type { Database } from '../../store/database';
import type { PastStore } from '../core/ports';
import { insertMark, keptCalls, marksFrom } from '../store/pasts';
import { runsWithHolds } from '../store/waits';

/** Gives the runs of one tree the same store for as long as any is driven here, so that their past is read once. */
export function createPastStores(db: Database): (rootId: string) => PastStore {
  const inUse = new Map<string, WeakRef<PastStore>>();
  return (rootId) => {
    for (const [id, store] of inUse) if (!store.deref()) inUse.delete(id);
    const store = inUse.get(rootId)?.deref() ?? {
      calls: () => keptCalls(db, rootId),
      readPiece: pieceReader(db),
      marksFrom: (position) => marksFrom(db, rootId, position),
      addMark: (mark) => insertMark(db, rootId, mark),
      runsWithHolds: () => runsWithHolds(db, rootId),
    };
    inUse.set(rootId, new WeakRef(store));
    return store;
  };
}
