// The top of a program's source, above which it can import nothing.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { isWithin } from '../../base/paths';
import type { Foundation } from '../../foundation';
import { boundSources } from '../records';

export type Places = Pick<Foundation, 'db' | 'home' | 'resources'>;

export const draftsFolder = (home: string): string => join(home, 'drafts');

export const startersFolder = (resources: string): string => join(realpathSync(resources), 'starters');

/** For a folder that is in no source: its Git checkout, else the nearest package's folder, else itself. */
export const bareRoot = (folder: string): string =>
  nearestWith(folder, '.git') ?? nearestWith(folder, 'package.json') ?? folder;

function nearestWith(folder: string, name: string): string | undefined {
  if (existsSync(join(folder, name))) return folder;
  return dirname(folder) === folder ? undefined : nearestWith(dirname(folder), name);
}

/** The same answer for the editor, the gate and a run as for the scan that listed the program. */
export function rootOf({ db, home, resources }: Places, folder: string): string {
  const drafts = draftsFolder(home);
  // Each draft has a folder of its own, within that of its format.
  if (isWithin(drafts, folder)) return join(drafts, ...relative(drafts, folder).split(sep).slice(0, 2));
  const sources = [startersFolder(resources), ...boundSources(db).map(({ path }) => path)];
  const [nearest] = sources.filter((root) => isWithin(root, folder)).sort((a, b) => b.length - a.length);
  return nearest ?? bareRoot(folder);
}
