export interface Integrity {
  algorithm: string;
  /** In Base64. */
  digest: string;
}

/** With the length of each one's digest, the strongest first. npm still has only SHA-1 for its oldest packages. */
const ALGORITHMS = { sha512: 88, sha384: 64, sha256: 44, sha1: 28 };

/** The strongest of the hashes in a lock's `integrity`. */
export function strongestOf(integrity = ''): Integrity | undefined {
  for (const [algorithm, length] of Object.entries(ALGORITHMS)) {
    const digest = new RegExp(`(?:^|\\s)${algorithm}-([A-Za-z0-9+/=]{${length}})(?:$|[\\s?])`).exec(integrity)?.[1];
    if (digest) return { algorithm, digest };
  }
  return undefined;
}
