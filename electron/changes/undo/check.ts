// Finds which tasks can be done, and touches nothing.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { PathState } from '#shared/contract/changes';
import { messageOf } from '#shared/failure';
import { isSystemError } from '#shared/system-error';
import { isAside } from '../../base/durable';
import { readCopy } from '../copies';
import { statsAt } from '../state';
import { blockedBy, blockerOf, changedSince, type Finding, inspect, type Site } from './inspect';
import { isFolder, Obstacle, type Swap, type Task, type Work } from './tasks';

export type Obstacles = Map<Task, Obstacle>;

/** Any other error is a fault of ours, or of the database. */
export function asObstacle(error: unknown): Obstacle {
  if (error instanceof Obstacle) return error;
  if (isSystemError(error)) return new Obstacle('failed', messageOf(error));
  throw error;
}

export async function bytesOf(site: Site, digest: string): Promise<Buffer> {
  const bytes = await readCopy(site, digest, site.pace);
  if (!bytes) throw new Obstacle('no_copy', 'Its copy is missing from the data folder, or damaged.');
  return bytes;
}

export const isSameContent = (a: PathState | null, b: PathState | null): boolean =>
  a?.kind === 'file' && b?.kind === 'file' && a.digest === b.digest;

async function checkAlone(site: Site, { swaps }: Task, findings: Map<Swap, Finding>): Promise<void> {
  for (const swap of swaps) findings.set(swap, await inspect(site, swap));
  const [first, second] = swaps.map((swap) => findings.get(swap) as Finding) as [Finding, Finding?];
  if (second) {
    if (!first.state && !second.state) throw changedSince(site, 'It has been deleted');
    return;
  }
  const [{ to }] = swaps;
  if (isSameContent(first.state, to)) return;
  // What is replaced needs its copy too, or this could not be taken back.
  for (const state of [first.state, to]) if (state?.kind === 'file') await bytesOf(site, state.digest);
}

/** Whether the folder will be empty once these swaps are done. */
function willBeEmpty(site: Site, path: string, swaps: Map<string, Swap>): boolean {
  return readdirSync(join(site.folder, path), { withFileTypes: true }).every((entry) => {
    const inner = `${path}/${entry.name}`;
    if (isAside(entry.name)) return true;
    return swaps.get(inner)?.to === null && (!entry.isDirectory() || willBeEmpty(site, inner, swaps));
  });
}

const swapsOf = ({ tasks, folders }: Work): Map<string, Swap> =>
  new Map([...folders, ...tasks.flatMap(({ swaps }) => swaps)].map((swap) => [swap.path, swap]));

/** Gives the tasks that cannot be done. One that is left out may stand in the way of others. */
export async function check(site: Site, work: Work): Promise<Obstacles> {
  const obstacles: Obstacles = new Map();
  const findings = new Map<Swap, Finding>();
  for (const task of work.tasks) {
    await checkAlone(site, task, findings).catch((error) => obstacles.set(task, asObstacle(error)));
    await site.pace();
  }
  for (let known = -1; known < obstacles.size; ) {
    known = obstacles.size;
    const tasks = work.tasks.filter((task) => !obstacles.has(task));
    const [own, all] = [swapsOf({ tasks, folders: [] }), swapsOf({ ...work, tasks })];
    for (const task of tasks) {
      try {
        for (const swap of task.swaps) {
          const { state, blocker } = findings.get(swap) as Finding;
          if (blocker !== undefined && !own.has(blocker)) throw blockedBy(blocker);
          if (isFolder(state) && !isFolder(swap.to) && !willBeEmpty(site, swap.path, all)) {
            throw new Obstacle('not_empty', 'This folder would have to go, and it holds something that stays.');
          }
        }
      } catch (error) {
        obstacles.set(task, asObstacle(error));
      }
    }
  }
  return obstacles;
}

/** Whether a real folder stands at the path. */
export const hasFolder = (site: Site, path: string): boolean =>
  blockerOf(site, path) === undefined && statsAt(join(site.folder, path))?.isDirectory() === true;
