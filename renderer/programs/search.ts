import fuzzysort, { type SnapshotKeys } from 'fuzzysort';
import type { ProgramSummary } from '#shared/contract/catalog';
import { foldForSearch, PROGRAM_KEYS } from '#shared/search';

/** A few letters are scattered through almost any sentence, so outside the name only a close match counts. */
const CLOSE_MATCH = 0.5;

const indexes = new WeakMap<ProgramSummary[], SnapshotKeys<ProgramSummary>>();

/** The best matches first: by name, then by tag or summary. A blank query keeps every program, in order. */
export function searchPrograms(programs: ProgramSummary[], query: string): ProgramSummary[] {
  // The index is made before there is a query, so that fuzzysort can prepare it while the page is idle.
  const index = indexes.get(programs) ?? fuzzysort.snapshot(programs, { keys: PROGRAM_KEYS });
  indexes.set(programs, index);
  if (query.trim() === '') return programs;
  // A score is computed each time it is read, so each is read once. Ties keep the order of the overall score.
  return fuzzysort
    .go(foldForSearch(query), index, { limit: 0, threshold: 0 })
    .map((match) => ({ program: match.obj, overall: match.score, byName: match[0]?.score ?? 0 }))
    .filter(({ overall, byName }) => byName >= overall || overall >= CLOSE_MATCH)
    .sort((a, b) => b.byName - a.byName)
    .map(({ program }) => program);
}
