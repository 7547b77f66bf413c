// A recorder holds a mark while it works: a locked file, which the system frees when its process dies, and whose time
// then tells when that was.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { Failure } from '#shared/failure';
import { tryLock } from '../store/lock';
import { CHANGES_FOLDER, type Store } from './copies';

const BEAT_MS = 100;
/** Until this long after its last beat, a process counts as having lived. */
const SURE_MS = 300;
/** A busy process may miss its beats for this long. After a power cut the last ones may not have reached the disk. */
const DOUBT_MS = { kill: 5_000, restart: 60_000 };

const marksIn = (home: string): string => join(home, CHANGES_FOLDER, 'at-work');

export interface Mark {
  id: string;
  /** One that has left steps open stays on the disk, for whoever completes them. */
  release(): void;
}

const OPEN_STEPS = `SELECT recorder FROM changes WHERE recorder IS NOT NULL
  UNION SELECT recorder FROM commands WHERE ended_at IS NULL`;

export const marksWithOpenSteps = ({ db }: Store): string[] =>
  db.all<{ recorder: string }>(OPEN_STEPS).map(({ recorder }) => recorder);

/** Call it outside a transaction: it waits for that of a sweep, which looks at the marks. */
export function takeMark(store: Store, id: string): Mark {
  const path = join(marksIn(store.home), id);
  const unlock = store.db.transaction(() => {
    mkdirSync(marksIn(store.home), { recursive: true, mode: 0o700 });
    return tryLock(path);
  });
  if (!unlock) throw new Failure('storage', `${path} is locked by another process.`);
  function beat(): void {
    try {
      utimesSync(path, new Date(), new Date());
    } catch {
      // A missed beat only makes a later reader less sure.
    }
  }
  const beating = setInterval(beat, BEAT_MS).unref();
  return {
    id,
    release() {
      clearInterval(beating);
      beat();
      unlock();
      if (!marksWithOpenSteps(store).includes(id)) rmSync(path, { force: true });
    },
  };
}

export function isHeld(home: string, id: string): boolean {
  const path = join(marksIn(home), id);
  if (!existsSync(path)) return false;
  const unlock = tryLock(path);
  unlock?.();
  return !unlock;
}

/** Removes the marks that are of no more use, and tells whether any is held. Call it in a transaction. */
export function isAnyHeld(store: Store): boolean {
  const folder = marksIn(store.home);
  const ids = existsSync(folder) ? readdirSync(folder).filter((name) => !name.endsWith('-journal')) : [];
  if (ids.some((id) => isHeld(store.home, id))) return true;
  const needed = marksWithOpenSteps(store);
  for (const id of ids.filter((each) => !needed.includes(each))) rmSync(join(folder, id), { force: true });
  return false;
}

/** Whether a change at some time can be the work of a process that has died. */
export type Lateness = (time: number) => 'in_time' | 'doubtful' | 'too_late';

export function latenessAfter(home: string, id: string): Lateness {
  const lastBeat = statSync(join(marksIn(home), id), { throwIfNoEntry: false })?.mtimeMs;
  if (lastBeat === undefined) return () => 'doubtful';
  const doubtMs = lastBeat < Date.now() - uptime() * 1_000 ? DOUBT_MS.restart : DOUBT_MS.kill;
  return (time) => (time <= lastBeat + SURE_MS ? 'in_time' : time <= lastBeat + doubtMs ? 'doubtful' : 'too_late');
}
