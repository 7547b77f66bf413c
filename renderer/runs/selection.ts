import { navigate, useRoute } from '../window/navigation';

type Selection = { tab?: string; step?: string };

/** By run, so that going up from a child run finds the step that led to it. */
const lastSelections = new Map<string, Selection>();

/** The tab and step in the address. A step that the run does not have counts as none. */
export function useSelection(stepCount: number): { tab: string; step?: number } {
  const route = useRoute();
  const { tab, step }: Selection = route.page === 'run' ? route : {};
  const number = Number(step);
  const exists = Number.isInteger(number) && number >= 1 && number <= stepCount;
  return { tab: tab ?? (exists ? 'step' : 'overview'), step: exists ? number : undefined };
}

function select(id: string, selection: Selection): void {
  lastSelections.set(id, selection);
  navigate({ page: 'run', id, ...selection });
}

export const openTab = (id: string, tab: string, step?: number): void => select(id, { tab, step: step?.toString() });

export const openStep = (id: string, step: number): void => select(id, { step: String(step) });

export const returnToRun = (id: string): void => select(id, lastSelections.get(id) ?? {});
