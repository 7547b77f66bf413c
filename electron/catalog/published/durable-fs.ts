import * as fs from 'node:fs/promises';
import { dirname } from 'node:path';
import type { PromiseFsClient } from 'isomorphic-git';
import { asideIn, makeFolderDurably, writeDurably } from '../../base/durable';

export interface DurableFiles {
  write(path: string, data: string | Uint8Array): Promise<void>;
  /** For isomorphic-git, which by itself writes in place and never syncs. */
  client: PromiseFsClient;
}

/** Half-written files wait in `scratch`, so that a kill leaves none in a repository. */
export function durableFiles(scratch: string): DurableFiles {
  async function write(path: string, data: string | Uint8Array): Promise<void> {
    await makeFolderDurably(dirname(path));
    await writeDurably(path, data, { aside: asideIn(scratch) });
  }

  return { write, client: { promises: { ...fs, writeFile: write, mkdir: makeFolderDurably } } };
}
