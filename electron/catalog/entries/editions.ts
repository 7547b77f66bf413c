import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Catalog, CatalogPatch, KeptRows, ProgramSummary } from '#shared/contract/catalog';
import { createPace, paced } from '../../base/pace';

/** A reader that holds an older edition than these gets every row again. */
const EDITIONS_KEPT = 4;
/** Few enough to be encoded without holding up the event loop. */
const ROWS_PER_PATCH = 250;

export type Patcher = (listing: Catalog, since?: string) => AsyncGenerator<CatalogPatch, void>;

/** Remembers the lists that it sent last, so that a reader is sent only the rows that it lacks. */
export function createPatcher(): Patcher {
  const sent: { edition: string; listing: Catalog }[] = [];

  function editionOf(listing: Catalog): string {
    const known = sent.find((one) => one.listing === listing);
    if (known) return known.edition;
    const edition = randomUUID();
    sent.unshift({ edition, listing });
    sent.splice(EDITIONS_KEPT);
    return edition;
  }

  return async function* patches(listing, since) {
    const { programs, ...state } = listing;
    const held = sent.find(({ edition }) => edition === since)?.listing.programs ?? [];
    const edition = editionOf(listing);
    if (held === programs) yield { rows: [[0, held.length]] };
    else yield* differences(held, programs);
    yield { end: { ...state, edition } };
  };
}

async function* differences(held: ProgramSummary[], programs: ProgramSummary[]): AsyncGenerator<CatalogPatch, void> {
  const pace = createPace();
  let positions: Map<string, number> | undefined;
  let expected = 0;

  /** Rows mostly follow one another as they did, and then need no looking up. */
  function positionOf(id: string): number | undefined {
    if (held[expected]?.id === id) return expected;
    positions ??= new Map(held.map((row, position) => [row.id, position]));
    return positions.get(id);
  }

  const pieces: (ProgramSummary | KeptRows)[] = [];
  await paced(programs, pace, (program) => {
    const position = positionOf(program.id);
    const last = pieces.at(-1);
    if (position !== undefined) expected = position + 1;
    if (position === undefined || !isSameRow(program, held[position])) pieces.push(program);
    else if (Array.isArray(last) && last[1] === position) last[1]++;
    else pieces.push([position, position + 1]);
  });
  for (let start = 0; start < pieces.length; start += ROWS_PER_PATCH) {
    await pace();
    yield { rows: pieces.slice(start, start + ROWS_PER_PATCH) };
  }
}

/** Most fields are the very same value, which is much quicker to tell than equality. */
function isSameRow(row: ProgramSummary, other?: ProgramSummary): boolean {
  if (!other) return false;
  let field: keyof ProgramSummary;
  for (field in row) if (row[field] !== other[field] && !isDeepStrictEqual(row[field], other[field])) return false;
  return true;
}
