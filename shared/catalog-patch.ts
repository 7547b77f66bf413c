import type { CatalogPatch, Edition, ProgramSummary } from './contract/catalog';
import { Failure } from './failure';

/** The edition that the patches describe. Rows that did not change stay the same objects, and so does a whole list. */
export async function applyPatches(held: Edition | undefined, patches: AsyncIterable<CatalogPatch>): Promise<Edition> {
  const before = held?.programs ?? [];
  const programs: ProgramSummary[] = [];
  for await (const patch of patches) {
    if ('end' in patch) {
      const isSame = programs.length === before.length && programs.every((row, index) => row === before[index]);
      return { ...patch.end, programs: isSame ? before : programs };
    }
    for (const piece of patch.rows) {
      for (const row of Array.isArray(piece) ? before.slice(...piece) : [piece]) programs.push(row);
    }
  }
  throw new Failure('disconnected', 'The connection ended before the whole catalog had arrived. Refresh.');
}
