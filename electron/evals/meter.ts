// Every model request of a cell passes through here, from whichever child and in whichever process.
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { knownCost } from '#shared/agents/usage';
import { cellEvidence } from '#shared/contract/evals';
import type { Usage } from '#shared/contract/runs';
import type { JsonObject } from '#shared/json';
import type { Runs } from '../runs';
import type { Database } from '../store/database';
import type { Release, Tool } from '../tools/tool';
import { charge, isOverBudget, readEval } from './store';

const LOOK_MS = 50;

const onModel = ({ provider: _named, ...args }: JsonObject, model: string): JsonObject => ({ ...args, model });

/** The tool `model_request`, which in a cell asks the column's model, and stays within the eval's budget. */
export function metered(tool: Tool, { db, runs }: { db: Database; runs: Runs }): Tool {
  const underWay = new Set<{ cell: string }>();

  /** The trial is interrupted, not failed: it cannot catch that, and goes on from here once there is more to spend. */
  async function stopTrial(runId: string, cell: string, signal: AbortSignal): Promise<never> {
    // Its other requests are paid for already, so they are left to end.
    do await delay(LOOK_MS, undefined, { signal });
    while ([...underWay].some((request) => request.cell === cell));
    const stopped = once(signal, 'abort');
    await Promise.race([stopped, runs.interrupt(runId).then(() => stopped)]);
    throw signal.reason;
  }

  return {
    async prepare(args, scope) {
      const { cell, runId } = scope;
      if (!cell) return tool.prepare(args, scope);
      const prepared = await tool.prepare(cell.model ? onModel(args, cell.model) : args, scope);
      return {
        ...prepared,
        async reserve(signal): Promise<Release> {
          const request = { cell: cellEvidence(cell) };
          if (isOverBudget(readEval(db, cell.id))) await stopTrial(runId, request.cell, signal);
          underWay.add(request);
          return () => void underWay.delete(request);
        },
        run(options) {
          let charged = 0;
          const onUsage = (soFar: Usage): void => {
            options.onUsage?.(soFar);
            charge(db, cell.id, soFar, charged);
            charged = knownCost(soFar);
          };
          return prepared.run({ ...options, onUsage });
        },
      };
    },
  };
}
