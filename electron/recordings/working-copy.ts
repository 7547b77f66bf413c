import { existsSync } from 'node:fs';
import type { Run } from '#shared/contract/runs';
import { Failure, isFailure } from '#shared/failure';
import { editableLocation, type Location } from '../publish/location';
import type { Deps } from './deps';

async function sourcePath({ catalog, continuing }: Deps, run: Run): Promise<string | undefined> {
  const { program } = run.parentId ? { program: { name: run.program } } : await continuing.source({ id: run.id });
  const path = 'path' in program ? program.path : (await catalog.find(program.name)).entry.workingCopy;
  return path && existsSync(path) ? path : undefined;
}

/** Where the program that a run ran is edited. That is never a starter's folder, or a published repository. */
export async function workingCopyOf(deps: Deps, run: Run): Promise<Location> {
  try {
    const path = await sourcePath(deps, run);
    if (path) return editableLocation(deps, path);
  } catch (error) {
    if (!isFailure(error, 'not_found') && !isFailure(error, 'read_only')) throw error;
  }
  const remedy = `Name one after the run's id. For a starter or a published program, "Edit a copy" in the app makes one.`;
  throw new Failure('no_working_copy', `${run.program} has no working copy here to save the test beside. ${remedy}`);
}
