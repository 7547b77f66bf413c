import type { Foundation } from '../../foundation';
import { noteInCatalog } from '../records';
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

  function save(): void {
    savedAt = performance.now();
    if (pending.size === 0) return;
    const shown = (result?: ScanResult): string | undefined => JSON.stringify(result?.facts);
    const isVisible = [...pending].some(([path, result]) => shown(result) !== shown(results.get(path)));
    const batch = [...pending];
    pending.clear();
    for (const [path, result] of batch) {
      if (result) results.set(path, result);
      else results.delete(path);
    }
    function write(): void {
      for (const [path, result] of batch) saveResult(db, scope, path, result);
    }
    if (isVisible) noteInCatalog({ db, events }, write);
    else db.whenFree(write);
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
