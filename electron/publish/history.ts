import type { FileChange, History } from '#shared/contract/authoring';
import { Failure } from '#shared/failure';
import type { ProgramSource } from '#shared/formats/format';
import type { Entry } from '../catalog/entries';
import { fileText } from '../catalog/file-text';
import { parseReference } from '../catalog/freeze';
import { type Publication, publicationsOf, repositoryOf, selectRevision } from '../catalog/publications';
import { loadSnapshot } from '../catalog/snapshot-store';
import type { Database } from '../store/database';

const DIFF_TIMEOUT_MS = 2_000;

export const publishedHead = async (home: string, name: string): Promise<string | undefined> =>
  (await import('./repository')).headOf(repositoryOf(home, name));

export function historyOf(db: Database, name: string, entries: Entry[]): History {
  const revisions = publicationsOf(db, name).map(({ commit, version, digest, message, publishedAt, tested, pins }) => ({
    commit,
    version,
    digest,
    message,
    publishedAt,
    tested,
    pins,
  }));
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

export async function changesOf(db: Database, name: string, commit: string): Promise<FileChange[]> {
  const { revision, previous } = findRevision(db, name, commit);
  const filesOf = (publication?: Publication): ProgramSource['files'] =>
    publication ? loadSnapshot(db, publication.snapshot).source.files : new Map();
  const [before, after] = [filesOf(previous), filesOf(revision)];
  const changes: FileChange[] = [];
  for (const path of [...new Set([...before.keys(), ...after.keys()])].sort()) {
    const [old, now] = [before.get(path), after.get(path)];
    if (old && now && Buffer.compare(old, now) === 0) continue;
    changes.push({ path, change: old ? (now ? 'changed' : 'removed') : 'added', patch: await patchOf(path, old, now) });
  }
  return changes;
}

async function patchOf(path: string, ...versions: (Uint8Array | undefined)[]): Promise<string> {
  const [before, after] = versions.map((bytes) => (bytes ? fileText(bytes) : ''));
  if (typeof before !== 'string' || typeof after !== 'string') return 'The file is not text.';
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  // With a callback, the comparison yields to the event loop as it goes.
  return new Promise((resolve) => {
    createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, {
      headerOptions: FILE_HEADERS_ONLY,
      timeout: DIFF_TIMEOUT_MS,
      callback: (patch?: string) => resolve(patch ?? 'The file changed too much to compare.'),
    });
  });
}
