import { randomUUID } from 'node:crypto';
import { mkdirSync, unwatchFile, watchFile, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '#shared/failure';
import { acquireLock } from '../store/lock';
import { requireWritable } from '../store/whole-file';

const PATIENCE_MS = 30_000;
const POLL_MS = 300;

export interface AppLock {
  /** Resolves when a newer app asks for this one's place. */
  replaced: Promise<void>;
  end(): void;
}

/**
 * Makes this the one open app of a data folder. With `replace` it first asks the present one to leave, through a
 * file, since a stored process id may by now be someone else's.
 */
export async function lockApp(home: string, replace: boolean): Promise<AppLock> {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  requireWritable(home);
  const request = join(home, 'app.successor');
  if (replace) writeFileSync(request, randomUUID());
  const release = await acquireLock(join(home, 'app.lock'), replace ? PATIENCE_MS : 0);
  if (replace && !release) throw new Failure('busy', 'The open app did not quit within 30 seconds. Quit it yourself.');
  return {
    replaced: new Promise((resolve) => {
      // A file that is missing is reported once, with no size.
      watchFile(request, { interval: POLL_MS, persistent: false }, ({ size }) => size > 0 && resolve());
    }),
    end() {
      unwatchFile(request);
      release?.();
    },
  };
}
