import { useQuery } from '@tanstack/react-query';
import type { Revision } from '#shared/contract/authoring';
import type { EvalRequest } from '#shared/contract/evals';
import { api } from '../../api/client';
import { usePrograms } from '../../programs/catalog';
import { programMeant } from '../../programs/names';

/** Code that can be compared: a published revision, or the files as they are now. */
export type Version = {
  id: string;
  program: EvalRequest['programs'][number];
  title: string;
  revision?: Revision;
  /** It is a working copy that holds what was last published. */
  isUnchanged?: boolean;
};

export type Subject = { program: string; path?: string };

const FILES = 'files';

/** The newest first. Nothing until all are known, and none for a name that means no program. */
export function useVersions({ program: reference, path }: Subject): Version[] | undefined {
  const programs = usePrograms();
  const meant = programMeant(programs, reference);
  const name = meant?.name ?? reference;
  const isPublished = meant?.revision !== undefined;
  const history = useQuery(api.authoring.history.queryOptions({ input: { name }, enabled: isPublished }));
  const detail = useQuery(api.catalog.show.queryOptions({ input: { id: meant?.id ?? '' }, enabled: isPublished }));
  if (programs.length === 0 || (isPublished && (history.isPending || detail.isPending))) return undefined;

  const published = (history.data?.revisions ?? []).map((revision) => ({
    id: revision.commit,
    program: { name: `${name}@${revision.commit}` },
    title: revision.message,
    revision,
  }));
  // Another page may have fetched the details of a program that is not published, and so has no revision to match.
  const copy = isPublished ? detail.data?.workingCopy : undefined;
  const files = { id: FILES, title: 'Working copy', isUnchanged: copy?.differs === false };
  if (path)
    return [{ ...files, program: { path }, isUnchanged: files.isUnchanged && copy?.path === path }, ...published];
  if (copy) return [{ ...files, program: { name, workingCopy: true } }, ...published];
  if (isPublished || !meant) return published;
  return [{ id: FILES, title: 'Current files', program: { name: reference } }];
}

/** The newest code, beside the revision that was asked for, or else the one before it. */
export function suggestedVersions(versions: Version[], asked?: string): string[] {
  const [newest, previous] = versions.filter(({ isUnchanged }) => !isUnchanged);
  const other = versions.find((version) => version.id === asked && version !== newest) ?? previous;
  return [newest, other].flatMap((version) => version?.id ?? []);
}
