import type { Cell, CellAddress } from '#shared/contract/evals';
import type { RunStatus, RunSummary } from '#shared/contract/runs';
import { client } from '../api/client';
import { saveEdits } from '../authoring/editor/edits';
import { toast } from '../ui/toast-store';
import { addressOf, routeAt } from '../window/address';
import { currentRoute, currentVisit, navigate, type Route } from '../window/navigation';

/** Where a person was when they asked to compare, which the form starts from. */
export type Occasion = Omit<Extract<Route, { page: 'compare' }>, 'page'>;

export const setUpComparison = (occasion: Occasion = {}): void => navigate({ page: 'compare', ...occasion });

/** Opens the form on the program that the page is about, if there is one. */
export async function compareHere(): Promise<void> {
  const visit = currentVisit();
  try {
    const occasion = await occasionAt(currentRoute());
    if (visit === currentVisit()) setUpComparison(occasion);
  } catch (error) {
    toast.error(error);
  }
}

async function occasionAt(route: Route): Promise<Occasion> {
  if (route.page === 'programs' && route.id)
    return { program: (await client.catalog.show({ id: route.id })).reference };
  if (route.page === 'authoring' && route.path) {
    // What is compared is on the disk.
    await saveEdits(route.path);
    return { program: (await client.authoring.workspace({ path: route.path })).name, path: route.path };
  }
  return route.page === 'run' ? occasionOf(await client.runs.show({ id: route.id })) : {};
}

/** The statuses of the runs that can be cases. */
export const CASE_STATUSES: RunStatus[] = ['completed', 'failed'];

export const occasionOf = ({ id, program, status, trial }: RunSummary): Occasion => ({
  program,
  run: CASE_STATUSES.includes(status) && !trial ? id : undefined,
});

export const routeToCell = (cell: CellAddress): Extract<Route, { page: 'comparison' }> => ({
  page: 'comparison',
  id: cell.id,
  case: String(cell.case + 1),
  variant: String(cell.column + 1),
});

const originItem = (runId: string): string => `repertoire.trial.${runId}`;

export function openTrial({ runId }: Cell): void {
  if (!runId) return;
  sessionStorage.setItem(originItem(runId), addressOf(currentRoute()));
  navigate({ page: 'run', id: runId });
}

/** For the header of a trial that was opened from a comparison, since no list of runs has it. */
export function wayBackFromTrial(runId: string): { label: string; onClick(): void } | undefined {
  const origin = routeAt(sessionStorage.getItem(originItem(runId)) ?? '');
  return origin && { label: 'Comparison', onClick: () => navigate(origin) };
}
