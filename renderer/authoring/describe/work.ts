import { useDraft } from '../../api/drafts';

/** What was typed, and the run that is working on it. */
export type Work = { task: string; workdir: string; runId: string | null };

const FRESH: Work = { task: '', workdir: '', runId: null };

/** One for each program being revised, and one for a new program. It outlasts the dialog, since the run does. */
export function useWork(revise = ''): { work: Work; update(change: Partial<Work>): void; forget(): void } {
  const [work, setWork, forget] = useDraft(`describe:${revise}`, FRESH);
  return { work, update: (change) => setWork((before) => ({ ...before, ...change })), forget };
}
