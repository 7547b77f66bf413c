import type { Foundation } from '../../foundation';
import { changeCatalog } from '../records';
import { type ScanResult, type ScanResults, saveResult } from './results';

export interface ResultWriterDeps extends Pick<Foundation, 'db' | 'events'> {
  scope: string;
  /** Brought up to date in place, as the scan goes. */
  results: ScanResults;
}

/** Collects a scan's results, and saves them in batches. */
export interface ResultWriter {
  /** No result means that the path is gone. */
  set(path: string, result: ScanResult | undefined): void;
  saveWhenDue(): void;
  save(): void;
}

/** The first rows show at once. Each save rebuilds the catalog's view, so a larger catalog gets larger batches. */
const BATCH = { least: 50, most: 500 };
const LONGEST_WAIT_MS = 2000;

export function createResultWriter({ db, events, scope, results }: ResultWriterDeps): ResultWriter {
  const pending = new Map<string, ScanResult | undefined>();
  let savedAt = performance.now();

  function write(): void {
    for (const [path, result] of pending) {
      saveResult(db, scope, path, result);
      if (result) results.set(path, result);
      else results.delete(path);
    }
  }

  function save(): void {
    savedAt = performance.now();
    if (pending.size === 0) return;
    const shown = (result?: ScanResult): string | undefined => JSON.stringify(result?.facts);
    const isVisible = [...pending].some(([path, result]) => shown(result) !== shown(results.get(path)));
    if (isVisible) changeCatalog({ db, events }, write);
    else db.transaction(write);
    pending.clear();
  }

  return {
    save,
    set(path, result) {
      if (result !== results.get(path)) pending.set(path, result);
    },
    saveWhenDue() {
      if (pending.size === 0) return;
      const batch = Math.min(BATCH.most, Math.max(BATCH.least, results.size));
      if (pending.size >= batch || performance.now() - savedAt > LONGEST_WAIT_MS) save();
    },
  };
}
