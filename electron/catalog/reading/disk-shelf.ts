import { lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { ProgramSource } from '#shared/formats/format';
import type { Pace } from '../../base/pace';
import { inMemory, type Shelf } from './gather';
import { linkError, readFile } from './list-files';

export interface DiskShelf extends Shelf {
  /** Every key that was looked for, with what stood there before it was read. */
  sought: Map<string, Stats | undefined>;
}

export interface DiskShelfOptions extends Pick<Shelf, 'beside'> {
  /** The top of the source. */
  root: string;
  pace: Pace;
  /** These stand in for the files of the same keys. */
  unsaved?: ProgramSource['files'];
  /** Called before a file is looked for. */
  onSeek?(key: string): void;
}

/** An import can name anything: a path through a file, or one that is too long. Nothing is there either. */
export function statsAt(base: string, key: string): Stats | undefined {
  try {
    const stats = lstatSync(join(base, key), { throwIfNoEntry: false });
    return stats?.isDirectory() ? undefined : stats;
  } catch {
    return undefined;
  }
}

/** The files around the program at `path`. It answers alike on disks that do and do not ignore letter case. */
export function diskShelf(path: string, { root, beside, pace, unsaved, onSeek }: DiskShelfOptions): DiskShelf {
  const base = dirname(path);
  const sought: DiskShelf['sought'] = new Map();
  const realBase = realpathSync.native(base);
  const trueKey = (key: string): string => posixPath(realBase, realpathSync.native(join(base, key))).normalize();

  return {
    sought,
    beside,
    folder: posixPath(root, base),
    async find(key) {
      if (unsaved?.has(key)) return inMemory(unsaved.get(key));
      await pace();
      onSeek?.(key);
      const stats = statsAt(base, key);
      sought.set(key, stats);
      if (!stats) return undefined;
      if (stats.isFile() && trueKey(key) !== key.normalize()) {
        const link = linkOnTheWay(base, key);
        if (link) return { size: 0, read: () => linkError(key, link) };
        // The main file is found under whatever spelling a person typed; an import has to be exact.
        if (key !== basename(path)) return undefined;
      }
      return { size: stats.size, read: () => readFile(base, key, stats) };
    },
    respell(key) {
      const parts: string[] = [];
      for (const part of key.split('/')) {
        const names = part === '..' ? [part] : namesIn(join(base, ...parts));
        const name = names.includes(part) ? part : names.find((each) => each.toLowerCase() === part.toLowerCase());
        if (!name) return undefined;
        parts.push(name);
      }
      return parts.join('/') === key ? undefined : parts.join('/');
    },
  };
}

export const posixPath = (from: string, to: string): string => relative(from, to).replaceAll(sep, '/');

function linkOnTheWay(base: string, key: string): string | undefined {
  const folders = [...key.matchAll(/\//g)].map(({ index }) => key.slice(0, index));
  return folders.find((folder) => statsAt(base, folder)?.isSymbolicLink());
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
