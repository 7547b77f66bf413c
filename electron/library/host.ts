import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dataFolder, typedPath } from '../base/paths';
import { createHost } from '../host';
import { publicRuns } from './runs';
import type { FullHost, HostOptions } from './types';

/** Git and Python need real files, so a host in memory still has a folder for as long as it lives. */
const scratchFolders = new Set<string>();

const emitWarning = (message: string): void => process.emitWarning(message, 'RepertoireWarning');

export function openHost(resources: string, options: HostOptions): FullHost {
  const { env = process.env, inMemory, dataFolder: named, onWarning = emitWarning } = options;
  const home = inMemory ? makeScratch() : typedPath(named ?? dataFolder(env));
  const {
    catalog,
    sources,
    authoring,
    changes,
    evals,
    runs: own,
    continuing,
    recordings,
    close,
  } = createHost({ home, resources, env, inMemory });
  const runs = publicRuns(own, continuing, onWarning);
  let closing: Promise<void> | undefined;
  return {
    catalog,
    sources: { ...sources, unbind: async (request) => void (await sources.unbind(request)) },
    authoring,
    evals,
    changes,
    recordings: { preview: recordings.preview, save: recordings.save },
    runs,
    run: async (request) => runs.settled((await runs.start(request)).id),
    close() {
      closing ??= close().finally(() => removeScratch(home));
      return closing;
    },
  };
}

function makeScratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'repertoire-host-'));
  if (scratchFolders.size === 0) process.once('exit', removeAllScratch);
  scratchFolders.add(folder);
  return folder;
}

function removeScratch(folder: string): void {
  if (!scratchFolders.delete(folder)) return;
  if (scratchFolders.size === 0) process.off('exit', removeAllScratch);
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

function removeAllScratch(): void {
  for (const folder of scratchFolders) removeScratch(folder);
}
