import { type Publication, selectRevision } from '../published/publications';
import { parseReference } from '../reference';
import type { Entry } from './entries';

/** The entries by public name. Where several share one, those that could be used come first. */
export type Names = ReadonlyMap<string, Entry[]>;

/** An entry and, when it is published, the revision of it that is meant. */
export type Target = { entry: Entry; publication?: Publication };

/** What `NAME`, `NAME@VERSION` or `NAME@COMMIT` means, usable or not. */
export function resolve(names: Names, reference: string): Target | undefined {
  const [exact] = names.get(reference) ?? [];
  if (exact) return { entry: exact, publication: exact.publications[0] };
  const { name, selector } = parseReference(reference);
  if (selector === undefined) return undefined;
  for (const entry of names.get(name) ?? []) {
    const publication = selectRevision(entry.publications, selector);
    if (publication || entry.facts.version === selector) return { entry, publication };
  }
  return undefined;
}
