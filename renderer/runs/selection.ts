import { create } from 'zustand';
import { navigate } from '../window/navigation';

type Selection = { tab: string; step?: number };

const OVERVIEW: Selection = { tab: 'overview' };

/** By run, so that coming back from a child run finds the step that led to it. */
const useSelections = create<Record<string, Selection>>(() => ({}));

export const useSelection = (runId: string): Selection => useSelections((all) => all[runId] ?? OVERVIEW);

export function openTab(runId: string, tab: string): void {
  useSelections.setState((all) => ({ [runId]: { ...all[runId], tab } }));
}

export function openStep(runId: string, step: number): void {
  useSelections.setState({ [runId]: { tab: 'step', step } });
  navigate({ page: 'run', id: runId });
}
