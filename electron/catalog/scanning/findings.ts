import type { Foundation } from '../../foundation';
import { changeCatalog } from '../records';
import { type Sighting, type Sightings, saveSightings } from './sightings';

export interface FindingsDeps extends Pick<Foundation, 'db' | 'events'> {
  scope: string;
  /** Brought up to date in place, as the scan goes. */
  sightings: Sightings;
}

/** What a scan has learned and not saved yet. */
export interface Findings {
  /** No sighting means that the path is gone. */
  set(path: string, sighting: Sighting | undefined): void;
  saveWhenDue(): void;
  save(): void;
}

/** The first rows show at once. Each save has the whole catalog judged again, so batches grow as it does. */
const BATCH = { least: 50, most: 500 };
const LONGEST_WAIT_MS = 2000;

export function createFindings({ db, events, scope, sightings }: FindingsDeps): Findings {
  const pending = new Map<string, Sighting | undefined>();
  let savedAt = performance.now();

  function write(): void {
    saveSightings(db, scope, pending);
    for (const [path, sighting] of pending) {
      if (sighting) sightings.set(path, sighting);
      else sightings.delete(path);
    }
  }

  function save(): void {
    savedAt = performance.now();
    if (pending.size === 0) return;
    const shown = (sighting?: Sighting): string | undefined => JSON.stringify(sighting?.facts);
    const isVisible = [...pending].some(([path, sighting]) => shown(sighting) !== shown(sightings.get(path)));
    if (isVisible) changeCatalog({ db, events }, write);
    else db.transaction(write);
    pending.clear();
  }

  return {
    save,
    set(path, sighting) {
      if (sighting !== sightings.get(path)) pending.set(path, sighting);
    },
    saveWhenDue() {
      if (pending.size === 0) return;
      const batch = Math.min(BATCH.most, Math.max(BATCH.least, sightings.size));
      if (pending.size >= batch || performance.now() - savedAt > LONGEST_WAIT_MS) save();
    },
  };
}
