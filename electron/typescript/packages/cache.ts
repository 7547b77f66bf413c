// The folders in which archives and bundles are kept. Any number of processes share them, and any file may be removed.
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { writeDurably } from '../../base/durable';

/** In the data folder. */
export const CACHE_FOLDER = 'typescript';

const DAY_MS = 86_400_000;

export interface Cache {
  /** Nothing, for a file that is missing or cannot be read. */
  read(name: string): Promise<Buffer | undefined>;
  /** A reader finds all of the file or none. */
  write(name: string, content: string | Buffer): Promise<void>;
}

export function openCache(home: string, kind: 'packages' | 'bundles', keepDays = Infinity): Cache {
  const folder = join(home, CACHE_FOLDER, kind);
  let sweptAt = 0;

  /** A hidden file is what a killed process left half written. */
  async function sweep(): Promise<void> {
    sweptAt = Date.now();
    for (const name of await readdir(folder)) {
      const days = name.startsWith('.') ? 1 : keepDays;
      const stats = days < Infinity && (await stat(join(folder, name)).catch(() => undefined));
      if (stats && sweptAt - stats.mtimeMs > days * DAY_MS) await rm(join(folder, name), { force: true });
    }
  }

  const read: Cache['read'] = (name) => readFile(join(folder, name)).catch(() => undefined);

  return {
    read,
    async write(name, content) {
      await mkdir(folder, { recursive: true });
      await writeDurably(join(folder, name), content).catch(async (error) => {
        // Windows cannot replace a file that another process has written and is now reading.
        if (!(await read(name))?.equals(Buffer.from(content))) throw error;
      });
      if (Date.now() - sweptAt > DAY_MS) await sweep();
    },
  };
}
