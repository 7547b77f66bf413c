import { skipToken, useQuery } from '@tanstack/react-query';
import type { ProgramDetail } from '#shared/contract/catalog';
import type { StartRequest } from '#shared/contract/runs';
import { api, client } from '../../api/client';
import { usePrograms } from '../../programs/catalog';
import { programMeant } from '../../programs/names';

/** Where the current code of a run's program is. */
export type Source = {
  /** What continuing would run. */
  program?: StartRequest['program'];
  /** Its entry in the catalog, unless the run was started from a path. */
  entry?: ProgramDetail;
  /** Where it is edited. A starter has no such place until it is copied. */
  path?: string;
};

export function useSource(runId: string): Source {
  const program = useQuery(api.continuing.source.queryOptions({ input: { id: runId } })).data?.program;
  const programs = usePrograms();
  const id = program && 'name' in program ? programMeant(programs, program.name)?.id : undefined;
  const entry = useQuery(api.catalog.show.queryOptions({ input: id ? { id } : skipToken })).data;
  return program && 'path' in program
    ? { program, path: program.path }
    : { program, entry, path: entry?.workingCopy?.path };
}

export const isEditable = ({ entry, path }: Source): boolean => path !== undefined || entry !== undefined;

/** Copies a program that has no working copy to the drafts. */
export const editablePath = async ({ entry, path }: Source): Promise<string> =>
  path ?? (await client.authoring.copy({ programId: entry?.id ?? '' })).path;
