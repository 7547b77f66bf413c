import { setDraft, useDraft } from '../../api/drafts';

/** What was typed and chosen, and the run that is working on it. */
export type Work = { task: string; workdir: string; format?: string; runId: string | null };

const FRESH: Work = { task: '', workdir: '', runId: null };

const draftKey = (revise: string): string => `describe:${revise}`;

// Version 0.1.0 kept these in the window alone, each under `of:` and the program's name.
const FORMER_ITEM = 'repertoire.describe';
const former: Record<string, Work> = JSON.parse(localStorage.getItem(FORMER_ITEM) ?? '{}').state ?? {};
for (const [key, work] of Object.entries(former)) setDraft(draftKey(key.replace('of:', '')), { ...FRESH, ...work });
localStorage.removeItem(FORMER_ITEM);

/** One for each program being revised, and one for a new program. It outlasts the dialog, since the run does. */
export function useWork(revise = ''): { work: Work; update(change: Partial<Work>): void; forget(): void } {
  const [work, setWork, forget] = useDraft(draftKey(revise), FRESH);
  return { work, update: (change) => setWork((before) => ({ ...before, ...change })), forget };
}
