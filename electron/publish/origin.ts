import type { Publication } from '../catalog/published/publications';
import type { Database } from '../store/database';

/** A program on disk, and the content digest of its files. */
export type WorkingCopy = { path: string; digest: string };

/** Whether these are the revision's files, with its pins or as they were written. */
export const hasContent = (revision: Publication, digest: string): boolean =>
  revision.digest === digest || revision.authoredDigest === digest;

export function saveOrigin(db: Database, path: string, commit: string): void {
  if (savedOrigin(db, path) !== commit) db.run('INSERT OR REPLACE INTO origins VALUES (?, ?)', path, commit);
}

const savedOrigin = (db: Database, path: string): string | undefined =>
  db.get<{ revision: string }>('SELECT revision FROM origins WHERE path = ?', path)?.revision;

/** The newest revision that a working copy was copied from, updated to, published as, or is the same as. */
export function originOf(
  db: Database,
  { path, digest }: WorkingCopy,
  newestFirst: Publication[],
): Publication | undefined {
  const saved = savedOrigin(db, path);
  return newestFirst.find((each) => each.commit === saved || each.provenance === path || hasContent(each, digest));
}

/** The revisions whose changes a copy of `origin` lacks. It lacks none once its origin has been restored. */
export function revisionsSince(origin: Publication, newestFirst: Publication[]): Publication[] {
  const isLikeOrigin = (each: Publication): boolean =>
    hasContent(origin, each.digest) || hasContent(origin, each.authoredDigest);
  return newestFirst.slice(0, newestFirst.findIndex(isLikeOrigin));
}
