import fuzzysort, { type SnapshotKeys } from 'fuzzysort';
import type { ProgramSummary } from '#shared/contract/catalog';

/** A few letters are scattered through almost any sentence, so outside the name only a close match counts. */
const CLOSE_MATCH = 0.5;

const indexes = new WeakMap<ProgramSummary[], SnapshotKeys<ProgramSummary>>();

/** The best matches first: by name, then by tag or summary. A blank query keeps every program, in order. */
export function searchPrograms(programs: ProgramSummary[], query: string): ProgramSummary[] {
  // Asked for even before there is a query, because it then builds itself while the page is idle.
  const index =
    indexes.get(programs) ?? fuzzysort.snapshot(programs, { keys: ['name', 'summary', ({ tags }) => tags.join(' ')] });
  indexes.set(programs, index);
  if (query.trim() === '') return programs;
  // Each reading of a score computes it, and the matches come in the order of their overall one.
  return fuzzysort
    .go(query, index, { limit: 0, threshold: 0 })
    .map((match) => ({ program: match.obj, overall: match.score, byName: match[0]?.score ?? 0 }))
    .filter(({ overall, byName }) => byName >= overall || overall >= CLOSE_MATCH)
    .sort((a, b) => b.byName - a.byName)
    .map(({ program }) => program);
}
