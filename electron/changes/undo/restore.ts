// Brings paths to their new states. Each step is one call to the system, so a kill leaves every file whole, and doing
// it all again finishes the work. Each path is inspected again just before it is touched.

import { chmod, mkdir, rename, rm, rmdir, symlink, unlink } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { PathState } from '#shared/contract/changes';
import { onceLetGo, syncParents, writeAside } from '../../base/durable';
import { isSameState, modeOf, statsAt } from '../state';
import { asObstacle, bytesOf, hasFolder, isSameContent, type Obstacles } from './check';
import { asideOf, blockedBy, blockerOf, type Finding, inspect, type Site } from './inspect';
import { foldersAbove, isFolder, type Swap, type Task, type Work } from './tasks';

const OWNER_MAY_WRITE = 0o700;
/** Each file waits for the disk, and those waits can overlap. */
const WRITES_AT_ONCE = 8;

/** `untouched` are those of the stopped tasks that changed nothing. */
export type Outcome = { obstacles: Obstacles; untouched: Task[] };

/** Removes the unfinished files that a kill left. */
export async function clearAsides(site: Site, tasks: Task[]): Promise<void> {
  for (const { path, wasCutShort } of tasks.flatMap(({ swaps }) => swaps)) {
    if (wasCutShort && blockerOf(site, path) === undefined) await rm(asideOf(site, path), { force: true });
  }
}

export async function restore(site: Site, { tasks, folders }: Work): Promise<Outcome> {
  const obstacles: Obstacles = new Map();
  const touched = new Set<string>();
  /** By path. A folder stays open to its owner until all within it is done. */
  const finalModes = new Map<string, number>();
  const implied = new Map(folders.map((swap) => [swap.path, swap]));
  const at = (path: string): string => join(site.folder, path);

  async function act(path: string, action: (absolute: string) => Promise<unknown>): Promise<void> {
    await action(at(path));
    touched.add(path);
  }

  /** What this attempt has begun is as little surprising as what an earlier one did. */
  const inspectNow = (swap: Swap): Promise<Finding> =>
    inspect(site, { ...swap, wasCutShort: swap.wasCutShort || touched.has(swap.path) });

  async function makeFolder(path: string, state?: PathState | null): Promise<void> {
    await act(path, (absolute) => mkdir(absolute));
    if (state?.kind === 'folder') finalModes.set(path, state.mode);
  }

  async function makeFoldersAbove(path: string): Promise<void> {
    for (const above of foldersAbove(path)) {
      const stats = statsAt(at(above));
      if (!stats) await makeFolder(above, implied.get(above)?.to);
      else if (!stats.isDirectory()) throw blockedBy(above);
    }
  }

  /** Lets its owner work in a folder that is about to go, or to get another mode. */
  async function open({ path, from, to, wasCutShort }: Swap): Promise<void> {
    const stats = hasFolder(site, path) && statsAt(at(path));
    if (!stats) return;
    const mode = modeOf(stats);
    const isForeign = isFolder(to) && !isFolder(from) && !wasCutShort;
    if (isForeign) return;
    finalModes.set(path, to?.kind === 'folder' ? to.mode : mode);
    if ((mode & OWNER_MAY_WRITE) !== OWNER_MAY_WRITE)
      await act(path, (folder) => chmod(folder, mode | OWNER_MAY_WRITE));
  }

  /** Removes a file or link that is not replaced by another, and makes a folder. */
  async function clear(swap: Swap): Promise<void> {
    if (swap.to && !isFolder(swap.to)) return;
    const { state } = await inspectNow(swap);
    if (isFolder(state)) return;
    if (state) await act(swap.path, unlink);
    if (!swap.to) return;
    await makeFoldersAbove(swap.path);
    await makeFolder(swap.path, swap.to);
  }

  async function setMode(path: string, state: PathState, to: PathState | null): Promise<void> {
    if (to?.kind === 'file' && !isSameState(state, to)) await act(path, (file) => chmod(file, to.mode));
  }

  async function move(source: Swap, target: Swap): Promise<void> {
    const [leaving, arrived] = [(await inspectNow(source)).state, (await inspectNow(target)).state];
    if (leaving) {
      await makeFoldersAbove(target.path);
      await act(source.path, (file) => onceLetGo(() => rename(file, at(target.path))));
      touched.add(target.path);
    }
    const state = leaving ?? arrived;
    if (state) await setMode(target.path, state, target.to);
  }

  async function removeFolder(swap: Swap): Promise<void> {
    if (!isFolder(swap.to) && hasFolder(site, swap.path)) await act(swap.path, rmdir);
  }

  async function write(swap: Swap): Promise<void> {
    const { path, to } = swap;
    if (!to || to.kind === 'folder') return;
    const { state, blocker } = await inspectNow(swap);
    if (blocker !== undefined) throw blockedBy(blocker);
    if (state && (isSameState(state, to) || isSameContent(state, to))) return setMode(path, state, to);
    const aside = asideOf(site, path);
    try {
      if (to.kind === 'link') await symlink(to.target, aside);
      else await writeAside(aside, await bytesOf(site, to.digest), to.mode);
      // Writing takes a while, in which someone may have saved the file.
      await inspectNow(swap);
      await act(path, (file) => onceLetGo(() => rename(aside, file)));
    } catch (error) {
      await Promise.allSettled([rm(aside)]);
      // Nobody knows the file by its temporary name.
      throw Object.assign(error as Error, { path: at(path), dest: undefined });
    }
  }

  type Item = { swap: Swap; task?: Task };

  /** A folder with no task of its own simply stays as it is when it cannot be changed. */
  async function each(items: Iterable<Item>, step: (swap: Swap, task?: Task) => Promise<void>): Promise<void> {
    for (const { swap, task } of items) {
      if (task && obstacles.has(task)) continue;
      await step(swap, task).catch((error) => {
        const obstacle = asObstacle(error);
        if (task) obstacles.set(task, obstacle);
      });
      await site.pace();
    }
  }

  const outerFirst = (items: Item[]): Item[] => items.toSorted((a, b) => (a.swap.path < b.swap.path ? -1 : 1));
  const itemsOf = (length: number): Item[] =>
    outerFirst(tasks.filter(({ swaps }) => swaps.length === length).map((task) => ({ swap: task.swaps[0], task })));
  const [singles, moves] = [itemsOf(1), itemsOf(2)];
  const withFolders = outerFirst([...singles, ...folders.map((swap) => ({ swap }))]);

  await each(withFolders, open);
  await each(singles, clear);
  await each(moves, (source, task) => move(source, task?.swaps[1] as Swap));
  await each(withFolders.toReversed(), removeFolder);
  await each(singles, async ({ path, to }) => void (to && (await makeFoldersAbove(path))));
  const toWrite = singles.values();
  // All must have stopped before a fault lets go of the lock.
  const writers = Array.from({ length: WRITES_AT_ONCE }, () => each(toWrite, write));
  await Promise.allSettled(writers);
  await Promise.all(writers);
  await each(withFolders.toReversed(), async ({ path }) => {
    const mode = finalModes.get(path);
    if (mode !== undefined && hasFolder(site, path)) await chmod(at(path), mode);
  });

  const remaining = [...touched].filter((path) => !path.includes('/') || hasFolder(site, posix.dirname(path)));
  await syncParents(remaining.map(at));
  const untouched = [...obstacles.keys()].filter(({ swaps }) => !swaps.some(({ path }) => touched.has(path)));
  return { obstacles, untouched };
}
