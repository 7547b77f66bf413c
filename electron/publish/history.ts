import type { FileChange, History } from '#shared/contract/authoring';
import { Failure } from '#shared/failure';
import type { ProgramSource } from '#shared/formats/format';
import { accessIn } from '#shared/needs';
import type { Entry } from '../catalog/entries/entries';
import {
  isUnpublished,
  type Publication,
  publicationsOf,
  repositoryOf,
  selectRevision,
} from '../catalog/published/publications';
import { parseReference } from '../catalog/reference';
import type { Formats } from '../formats';
import type { Database } from '../store/database';
import { loadSnapshot } from '../store/snapshots';
import { changesBetween } from './changes';

export const publishedHead = async (home: string, name: string): Promise<string | undefined> =>
  (await import('../catalog/published/repository')).headOf(repositoryOf(home, name));

/** The first is the one that Use runs. A program that was unpublished has none, though it keeps its history. */
export const listedRevisions = (db: Database, name: string): Publication[] =>
  isUnpublished(db, name) ? [] : publicationsOf(db, name);

export function historyOf(db: Database, name: string, entries: Entry[]): History {
  const revisions = publicationsOf(db, name).map(
    ({ commit, version, digest, message, publishedAt, tested, abilities, connections, packages, pins }) => ({
      commit,
      version,
      digest,
      message,
      publishedAt,
      tested,
      ...accessIn({ abilities, connections, packages }),
      pins,
    }),
  );
  const dependents = entries.flatMap(({ facts, publications: [latest] }) =>
    Object.entries(latest?.pins ?? {})
      .filter(([reference]) => reference === name || parseReference(reference).name === name)
      .map(([, pinned]) => ({ name: facts.name, pinned })),
  );
  return { revisions, dependents };
}

export function findRevision(
  db: Database,
  name: string,
  commit: string,
): { revision: Publication; previous?: Publication } {
  const publications: Publication[] = publicationsOf(db, name);
  const revision = selectRevision(publications, commit);
  if (!revision) throw new Failure('not_found', `${name} has no published revision ${commit}.`);
  return { revision, previous: publications[publications.indexOf(revision) + 1] };
}

export async function changesOf(
  { db, formats }: { db: Database; formats: Formats },
  name: string,
  commit: string,
): Promise<FileChange[]> {
  const { revision, previous } = findRevision(db, name, commit);
  const filesOf = (publication?: Publication): ProgramSource['files'] =>
    publication ? loadSnapshot(db, publication.snapshot).source.files : new Map();
  return changesBetween(filesOf(previous), filesOf(revision), formats.get(revision.facts.format).layout);
}
