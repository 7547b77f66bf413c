import { skipToken, useQuery } from '@tanstack/react-query';
import type { ProgramDetail } from '#shared/contract/catalog';
import type { StartRequest } from '#shared/contract/runs';
import { api, client } from '../../api/client';
import { usePrograms } from '../../programs/catalog';
import { programMeant } from '../../programs/names';

export type Program = StartRequest['program'];

/** Where the current code of a run's program is. */
export type Source = {
  /** What continuing would run. */
  program?: Program;
  /** Its entry in the catalog, unless the run was started from a path. */
  entry?: ProgramDetail;
  /** Where it is edited. A starter has no such place until it is copied. */
  path?: string;
  /** Some of this is still to come. */
  isPending: boolean;
};

export function useSource(runId: string): Source {
  const source = useQuery(api.continuing.source.queryOptions({ input: { id: runId } }));
  const program = source.data?.program;
  const programs = usePrograms();
  const id = program && 'name' in program ? programMeant(programs, program.name)?.id : undefined;
  const { data: entry, isLoading } = useQuery(api.catalog.show.queryOptions({ input: id ? { id } : skipToken }));
  const isPending = source.isPending || isLoading;
  return program && 'path' in program
    ? { program, path: program.path, isPending }
    : { program, entry, path: entry?.workingCopy?.path, isPending };
}

/** The copy that was made to edit a program that has no working copy, such as a starter. */
export function useCopyOf({ entry, path }: Source): string | undefined {
  const enabled = entry !== undefined && path === undefined;
  const recent = useQuery(api.authoring.recent.queryOptions({ enabled, gcTime: 0 })).data;
  return enabled ? recent?.find(({ name, format }) => name === entry.name && format === entry.format)?.path : undefined;
}

export const isEditable = ({ entry, path }: Source): boolean => path !== undefined || entry !== undefined;

/** Copies a program that has no working copy to the drafts. */
export const editablePath = async ({ entry, path }: Source): Promise<string> =>
  path ?? (await client.authoring.copy({ programId: entry?.id ?? '' })).path;
