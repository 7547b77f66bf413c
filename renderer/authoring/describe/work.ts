import { create } from 'zustand';
import { persist } from 'zustand/middleware';

/** What was typed, and the run that is working on it. */
export type Work = { task: string; workdir: string; runId?: string };

const FRESH: Work = { task: '', workdir: '' };

/** One for each program being revised, and one for a new program. It outlasts the dialog, since the run does. */
const useWorks = create<Record<string, Work | undefined>>()(persist(() => ({}), { name: 'repertoire.describe' }));

export function useWork(revise = ''): { work: Work; update(change: Partial<Work>): void; forget(): void } {
  const key = `of:${revise}`;
  return {
    work: useWorks((works) => works[key] ?? FRESH),
    update: (change) => useWorks.setState((works) => ({ [key]: { ...(works[key] ?? FRESH), ...change } })),
    forget: () => useWorks.setState({ [key]: undefined }),
  };
}
