// What an undo or a redo has to do, as steps from one state of a path to another. Neither direction is special.
import type { ConflictCode, PathState } from '#shared/contract/changes';

/** Null stands for nothing there. */
export interface Swap {
  path: string;
  from: PathState | null;
  to: PathState | null;
  /** An earlier attempt was stopped, so the path may be in either state, or between them. */
  wasCutShort: boolean;
}

/** One change, known by `path`. A move has the swap that empties one place, and then the one that fills the other. */
export interface Task {
  path: string;
  swaps: [Swap] | [source: Swap, target: Swap];
}

export interface Work {
  tasks: Task[];
  /** The folders that came or went only with what they held. Each comes when it is needed, and goes once it is empty. */
  folders: Swap[];
}

/** Stops one task, and no other. */
export class Obstacle extends Error {
  constructor(
    readonly code: ConflictCode,
    message: string,
  ) {
    super(message);
  }
}

/** From the outermost in. */
export const foldersAbove = (path: string): string[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

export const isFolder = (state: PathState | null): boolean => state?.kind === 'folder';
