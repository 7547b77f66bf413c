import { useState } from 'react';
import type { Change, Conflict, UndoRequest, UndoResult } from '#shared/contract/changes';
import { useAction } from '../../api/action';
import { client } from '../../api/client';

export type Direction = 'undo' | 'redo';

export type Order = Pick<UndoRequest, 'paths' | 'shared'> & { direction: Direction };

export const directionOf = ({ state }: Change): Direction => (state === 'undone' ? 'redo' : 'undo');

export interface Undoing {
  isPossible: boolean;
  /** Undoes one change, or redoes it. */
  toggle(change: Change): void;
  isBusyWith(change: Change): boolean;
  /** Why it was last left alone, or would be. */
  conflictOf(change: Change): Omit<Conflict, 'path'> | undefined;
  /** What a dialog is asking about. */
  asked?: Order;
  ask(order?: Order): void;
  carryOut(order: Order): Promise<UndoResult>;
}

export function useUndoing(id: string, isPossible: boolean): Undoing {
  const [conflicts, setConflicts] = useState<ReadonlyMap<string, Conflict & { direction: Direction }>>(new Map());
  const [asked, ask] = useState<Order>();

  async function carryOut({ direction, ...request }: Order): Promise<UndoResult> {
    const result = await client.changes[direction]({ id, ...request });
    setConflicts((known) => {
      const next = new Map(request.paths && known);
      for (const path of result.restored) next.delete(path);
      for (const reason of result.reasons) next.set(reason.path, { ...reason, direction });
      return next;
    });
    return result;
  }

  const one = useAction({ mutationFn: carryOut });
  return {
    isPossible,
    toggle(change) {
      const order = { direction: directionOf(change), paths: [change.path] };
      const isFolder = [change.before, change.after].some((state) => state?.kind === 'folder');
      // A folder takes all that changed in it along, and a shared change is for a person to judge.
      if (isFolder || change.obstacle?.code === 'shared') ask(order);
      else one.mutate(order);
    },
    isBusyWith: ({ path }) => one.isPending && one.variables.paths?.[0] === path,
    conflictOf(change) {
      const conflict = conflicts.get(change.path);
      // It may have been settled elsewhere since.
      const stands = conflict?.direction === directionOf(change) || change.state === 'interrupted';
      return (stands && conflict) || change.obstacle;
    },
    asked,
    ask,
    carryOut,
  };
}
