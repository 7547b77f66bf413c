import { setTimeout as delay } from 'node:timers/promises';
import {
  type Eval,
  type EvalRequest,
  type EvalSummary,
  evalRequest,
  type evals,
  resumeRequest,
} from '#shared/contract/evals';
import { checked, type Service } from '#shared/contract/procedure';
import { messageOf } from '#shared/failure';
import type { BuildOptions } from '#shared/formats/format';
import type { Catalog } from '../catalog';

import type { CellDeps } from './cell';
import { isOpen, readCells } from './cell-store';

import { deleteEval } from './deleting';
import type { Driving } from './drive';
import { metered } from './meter';
import type { Plan, PlanDeps } from './plan';
import { reopenCells } from './reopening';
import { claim, markCancelled, readEval, requireAtRest, setBudget } from './store';
import { setVerdict } from './verdicts';
import { listEvals, showCase, showEval, summaryOf } from './views';

export interface Evals extends Service<typeof evals> {
  /** `build` hears of the packages that are installed first, and can stop that. */
  startWith(request: EvalRequest, build: BuildOptions): Promise<Eval>;
  /** Cheap enough to ask at every change. */
  summary(id: string): EvalSummary;
  /** Resolves when no process drives it any more. */
  settled(id: string): Promise<Eval>;
  /** Leaves those that are under way interrupted. */
  close(): Promise<void>;
}

/** How often to look at an eval that another process drives. */
const POLL_MS = 100;

export function createEvals(deps: CellDeps & PlanDeps): Evals {
  const { db, events, catalog, runs, models, tools } = deps;
  const driven = new Map<string, Driving>();
  tools.provide({ model_request: metered(models.tool, deps) });

  const plan = async (request: EvalRequest, pin: Catalog['inspect']): Promise<Plan> =>
    (await import('./plan')).planEval(deps, checked(evalRequest, request), pin);

  function watch(id: string, driving: Driving): Eval {
    driven.set(id, driving);
    driving.done
      .catch((error) => console.error(`Repertoire could not store how eval ${id} ended. ${messageOf(error)}`))
      .finally(() => driven.get(id) === driving && driven.delete(id));
    events.changed('evals');
    return showEval(db, id);
  }

  async function startWith(request: EvalRequest, build: BuildOptions): Promise<Eval> {
    const planned = await plan(request, (program) => catalog.pin(program, build));
    const [{ createEval }, { driveEval }] = await Promise.all([import('./create'), import('./drive')]);
    build.signal?.throwIfAborted();
    const [id, owner] = await createEval(db, planned, (id) => [id, claim(db, id)] as const);
    return watch(id, driveEval(deps, id, owner));
  }

  async function settled(id: string): Promise<Eval> {
    await driven.get(id)?.done;
    while (readEval(db, id).isDriven) await delay(POLL_MS);
    return showEval(db, id);
  }

  return {
    async plan(request) {
      const { cases, columns } = await plan(request, catalog.inspect);
      return { cases: cases.length, columns, checks: cases.reduce((sum, { checks }) => sum + checks.length, 0) };
    },
    start: (request, signal) => startWith(request, { signal }),
    startWith,
    settled,
    summary: (id) => summaryOf(db, id),
    list: async ({ program }) => listEvals(db, program),
    show: async ({ id }) => showEval(db, id),
    case: async (row) => showCase(db, row.id, row.case),
    async cancel({ id }) {
      markCancelled(db, id);
      driven.get(id)?.stop();
      events.changed('evals', id);
      return settled(id);
    },
    async resume(request) {
      const { id, budgetUsd } = checked(resumeRequest, request);
      const { driveEval } = await import('./drive');
      const owner = db.transaction(() => {
        if (budgetUsd !== undefined) setBudget(db, id, budgetUsd);
        const claimed = claim(db, id);
        reopenCells(db, id);
        return claimed;
      });
      return watch(id, driveEval(deps, id, owner));
    },
    async verdict({ verdict, ...cell }) {
      setVerdict(db, { ...cell, id: readEval(db, cell.id).id }, verdict);
      events.changed('evals', cell.id);
      events.changed('outcomes');
    },
    async remove({ id }) {
      requireAtRest(readEval(db, id));
      // After a kill, a trial that slept may have been woken by another process.
      for (const { runId } of readCells(db, id).filter(isOpen)) if (runId) await runs.interrupt(runId);
      deleteEval(db, id);
      events.changed('evals');
      events.changed('runs');
    },
    async close() {
      for (const { stop } of driven.values()) stop();
      await Promise.allSettled([...driven.values()].map(({ done }) => done));
    },
  };
}
