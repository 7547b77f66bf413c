import fuzzysort, { type SnapshotKeys } from 'fuzzysort';
import type { ProgramSummary } from '#shared/contract/catalog';

/** A few letters are scattered through almost any sentence, so outside the name only a close match counts. */
const CLOSE_MATCH = 0.5;

const indexes = new WeakMap<ProgramSummary[], SnapshotKeys<ProgramSummary>>();

/** The best matches first: by name, then by tag or summary. A blank query keeps every program, in order. */
export function searchPrograms(programs: ProgramSummary[], query: string): ProgramSummary[] {
  if (query.trim() === '') return programs;
  const index =
    indexes.get(programs) ?? fuzzysort.snapshot(programs, { keys: ['name', 'summary', ({ tags }) => tags.join(' ')] });
  indexes.set(programs, index);
  const matches = fuzzysort.go(query, index, { limit: 0, threshold: 0 });
  const byName = (match: (typeof matches)[number]): number => match[0]?.score ?? 0;
  const isInNameAlone = (match: (typeof matches)[number]): boolean => byName(match) >= match.score;
  return matches
    .filter((match) => isInNameAlone(match) || match.score >= CLOSE_MATCH)
    .sort((a, b) => byName(b) - byName(a) || b.score - a.score)
    .map((match) => match.obj);
}
