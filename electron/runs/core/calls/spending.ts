// A program's spending cap bounds each of its runs, children included. Going past it is a consent like any other: a
// grant names the run and the amount up to which it may now spend.
import { hasSpent, knownCost } from '#shared/agents/usage';
import { formatCost, formatDollars } from '#shared/format-cost';
import type { Grant } from '../consent';
import { lineageOf, type RunRecord, rootIdOf, type StepWait } from '../records';
import type { ActiveRun, OpenCall } from './call';

const resourceOf = (runId: string, upToUsd: number | ''): string => `spending by ${runId} up to ${upToUsd}`;

function allowance(runId: string, capUsd: number, grants: Grant[]): number {
  const prefix = resourceOf(runId, '');
  const raised = grants.flatMap(({ resource }) => (resource?.startsWith(prefix) ? +resource.slice(prefix.length) : []));
  return Math.max(capUsd, ...raised);
}

function requestForMore({ id, program }: RunRecord, capUsd: number, spentUsd: number): StepWait {
  const [cap, spent] = [formatDollars(capUsd), formatCost(spentUsd)];
  return {
    kind: 'consent',
    ability: 'model',
    need: { ability: 'model', resource: resourceOf(id, spentUsd + capUsd), exact: true },
    cap: { program, capUsd, spentUsd },
    preview: {
      title: `Spend ${cap} more`,
      kind: 'text',
      text: `This run of ${program} has spent ${spent}, and the program's cap is ${cap} a run.`,
    },
    since: Date.now(),
  };
}

/** What a model request has to wait for, if this run or one above it has spent all that it may. */
function capWait({ runs, record, terms }: ActiveRun): StepWait | undefined {
  for (const run of lineageOf(record).map((id) => runs.run(id))) {
    const capUsd = terms.caps?.find(({ program }) => program === run.program)?.capUsd ?? Infinity;
    const spentUsd = knownCost(run.usage);
    if (!hasSpent(spentUsd, capUsd)) continue;
    if (hasSpent(spentUsd, allowance(run.id, capUsd, runs.grants(rootIdOf(run), undefined)))) {
      return requestForMore(run, capUsd, spentUsd);
    }
  }
  return undefined;
}

/** Gives true once the call has waited at a cap, and false at once when it need not. */
export async function stopsAtCap(run: ActiveRun, call: OpenCall): Promise<boolean> {
  // What the last request cost is counted with the next commit.
  await run.steps.durable();
  const wait = capWait(run);
  if (!wait) return false;
  call.throwIfStopped();
  call.waitFor(wait);
  while (!call.stopped && !call.reply() && capWait(run)) await call.park();
  return true;
}
