import type { EditedProgram } from '#shared/contract/language';
import type { ProgramSource } from '#shared/formats/format';
import { climbOf, placeOf } from '#shared/formats/source-paths';
import { LIMITS } from '#shared/limits';
import { encodeText } from '#shared/text';
import type { Catalog } from '../catalog';
import { statsAt } from '../catalog/reading/disk-shelf';
import { isPlainKey, readFile } from '../catalog/reading/list-files';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import { addedFiles } from './helper-files';
import { locationOf } from './location';

/** A program as the editor shows it: with its unsaved text, and with the files that nothing imports yet. */
export async function editedSource(
  deps: Foundation & { formats: Formats; catalog: Catalog },
  { path, unsaved }: EditedProgram,
): Promise<ProgramSource> {
  const { source } = await deps.catalog.read(path, unsaved);
  const location = locationOf(deps, path);
  const files = new Map(source.files);
  const isWanted = (file: string): boolean =>
    !files.has(file) && isPlainKey(file) && climbOf(placeOf(source, file)) === 0;
  for (const [file, text] of Object.entries(unsaved)) if (isWanted(file)) files.set(file, encodeText(text));
  for (const file of addedFiles(deps.db, location).filter(isWanted)) {
    const stats = statsAt(location.base, file);
    const content = stats && stats.size <= LIMITS.sourceBytes && readFile(location.base, file, stats);
    if (content instanceof Uint8Array) files.set(file, content);
  }
  return { ...source, files };
}
