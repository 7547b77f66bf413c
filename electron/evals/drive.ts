// One spell of driving an eval: a few cells at once, until all are done or something stops it.
import { messageOf } from '#shared/failure';
import { advanceCell, type CellDeps } from './cell';
import { addressOf, changeCell, isOpen, readCells } from './cell-store';
import { type Ending, isOverBudget, LEASE_MS, readEval, release, renew } from './store';

const CELLS_AT_ONCE = 4;
/** How often it looks whether another process has cancelled it. */
const LOOK_MS = 200;

export interface Driving {
  /** Resolves once it has let go of the eval. */
  done: Promise<void>;
  stop(): void;
}

export function driveEval(deps: CellDeps, id: string, owner: string): Driving {
  const { db, events, tools } = deps;
  const stopping = new AbortController();
  const { signal } = stopping;
  const queue = readCells(db, id).filter(isOpen);
  let renewedAt = Date.now();
  let fault: string | undefined;

  /** The cells that are under way go on, since stopping them would waste what they are paying for. */
  function giveUp(error: unknown): void {
    if (!signal.aborted) fault ??= tools.redact(messageOf(error));
  }

  function look(): void {
    const now = readEval(db, id);
    if (now.ending || now.owner !== owner) stopping.abort();
    if (Date.now() - renewedAt < LEASE_MS / 6) return;
    renew(db, id, owner);
    renewedAt = Date.now();
  }

  async function work(): Promise<void> {
    while (!signal.aborted && !fault && !isOverBudget(readEval(db, id))) {
      const cell = queue.shift();
      if (!cell) return;
      const at = addressOf(id, cell);
      changeCell(db, at, { status: 'running' });
      events.changed('evals', id);
      await advanceCell(deps, at, signal);
      events.changed('evals', id);
    }
  }

  function ending(): Ending {
    const stored = readEval(db, id);
    if (!readCells(db, id).some(isOpen)) return 'completed';
    return stored.ending ?? (isOverBudget(stored) ? 'over_budget' : 'interrupted');
  }

  async function drive(): Promise<void> {
    const timer = setInterval(() => Promise.resolve().then(look).catch(giveUp), LOOK_MS);
    await Promise.all(Array.from({ length: CELLS_AT_ONCE }, () => work().catch(giveUp)));
    clearInterval(timer);
    release(db, id, owner, ending(), fault);
    events.changed('evals', id);
  }

  return { done: drive(), stop: () => stopping.abort() };
}
