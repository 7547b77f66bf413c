import { distance } from 'fastest-levenshtein';

const LONGEST_NAME = 64;

/** A sentence for a message, or nothing when no known name is near. */
export function didYouMean(written: string, known: Iterable<string>): string | undefined {
  if (written.length > LONGEST_NAME) return undefined;
  let nearest: string | undefined;
  let bar = Math.min(Math.floor(written.length / 3) + (written.length > 3 ? 2 : 1), 4);
  for (const name of known) {
    if (Math.abs(name.length - written.length) >= bar) continue;
    const edits = distance(written.toLowerCase(), name.toLowerCase());
    if (edits < bar) [nearest, bar] = [name, edits];
  }
  return nearest && `Did you mean "${nearest}"?`;
}
