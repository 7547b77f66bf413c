// Whether a path is as an undo expects it. No link is followed, at the path or above it.

import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import type { PathState } from '#shared/contract/changes';
import type { Pace } from '../../base/pace';
import type { Store } from '../copies';
import { hasState, isSameState, look, statsAt } from '../state';
import { foldersAbove, isFolder, Obstacle, type Swap } from './tasks';

/** Where an undo works. `folder` is a real path, and `since` names the moment at which the files were last known. */
export type Site = Store & { folder: string; since: string; pace: Pace };

export interface Finding {
  state: PathState | null;
  /** What stands above it, and is not a folder. */
  blocker?: string;
}

/** Where a file waits until it is whole. The name is the same each time, so that what a kill left can be found. */
export function asideOf({ folder }: Site, path: string): string {
  const digest = createHash('sha256').update(path).digest('hex');
  return join(folder, dirname(path), `.${digest.slice(0, 36)}.tmp`);
}

export function blockerOf({ folder }: Site, path: string): string | undefined {
  return foldersAbove(path).find((above) => statsAt(join(folder, above))?.isDirectory() === false);
}

export const blockedBy = (blocker: string): Obstacle =>
  new Obstacle('blocked', `${blocker} is a link or a file now, and not a folder.`);

function matches(state: PathState | null, expected: PathState | null, { from, to, wasCutShort }: Swap): boolean {
  // A mode is set in a step of its own, and does not matter in a folder that comes or goes.
  const ignoresMode = wasCutShort || (isFolder(state) && !(isFolder(from) && isFolder(to)));
  const hasModes = state && expected && state.kind !== 'link' && expected.kind !== 'link';
  return isSameState(hasModes && ignoresMode ? { ...state, mode: expected.mode } : state, expected);
}

export const changedSince = ({ since }: Site, what = 'It has changed'): Obstacle =>
  new Obstacle('changed_since', `${what} since ${since}.`);

/** Throws an `Obstacle` when the path is in neither of the swap's states, nor on the way between them. */
export async function inspect(site: Site, swap: Swap): Promise<Finding> {
  const { path, from, to, wasCutShort } = swap;
  const blocker = blockerOf(site, path);
  const absolute = join(site.folder, path);
  const stats = blocker === undefined ? statsAt(absolute) : undefined;
  if (stats && !hasState(stats)) throw changedSince(site);
  const state = (stats && (await look(absolute, site.pace, stats))?.state) ?? null;
  // Only between a folder and something else is there a moment with nothing.
  const isBetween = wasCutShort && !state && isFolder(from) !== isFolder(to);
  if (isBetween || matches(state, from, swap) || matches(state, to, swap)) return { state, blocker };
  if (blocker !== undefined) throw blockedBy(blocker);
  if (!state) throw changedSince(site, 'It has been deleted');
  throw changedSince(site, from ? undefined : `Something else has been put at ${path}`);
}
