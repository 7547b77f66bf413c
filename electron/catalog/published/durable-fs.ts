import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { PromiseFsClient } from 'isomorphic-git';

export interface DurableFiles {
  /** The file is whole and on disk when this resolves; until then, the old one is untouched. */
  write(path: string, data: string | Uint8Array): Promise<void>;
  move(from: string, to: string): Promise<void>;
  /** For isomorphic-git, which by itself writes in place and never syncs. */
  client: PromiseFsClient;
}

/** `scratch` holds half-written files, and must be on the same file system as their destinations. */
export function durableFiles(scratch: string): DurableFiles {
  async function move(from: string, to: string): Promise<void> {
    await makeFolder(dirname(to));
    await fs.rename(from, to);
    await syncFolder(dirname(to));
  }

  async function write(path: string, data: string | Uint8Array): Promise<void> {
    const temporary = join(scratch, randomUUID());
    await fs.writeFile(temporary, data, { flush: true });
    await move(temporary, path);
  }

  return { write, move, client: { promises: { ...fs, writeFile: write, mkdir: makeFolder } } };
}

async function makeFolder(folder: string): Promise<void> {
  const first = await fs.mkdir(folder, { recursive: true });
  if (first === undefined) return;
  for (let made = folder; made.length >= first.length; made = dirname(made)) await syncFolder(dirname(made));
}

/** A new name lasts only once its folder is synced. Windows cannot open a folder, and journals names itself. */
async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await fs.open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}
