/** `NAME`, `NAME@VERSION` or `NAME@COMMIT`. */
export function parseReference(reference: string): { name: string; selector?: string } {
  const at = reference.lastIndexOf('@');
  return at > 0 ? { name: reference.slice(0, at), selector: reference.slice(at + 1) } : { name: reference };
}

const STARTER_PREFIX = 'starters:';

/** Means the starter, even when one of the user's own programs has taken its name. */
export const starterReference = (reference: string): string => STARTER_PREFIX + reference;

/** What follows `starters:`, when the reference begins so. */
export const starterIn = (reference: string): string | undefined =>
  reference.startsWith(STARTER_PREFIX) ? reference.slice(STARTER_PREFIX.length) : undefined;
