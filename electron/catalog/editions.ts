import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Catalog, CatalogPatch, KeptRows, ProgramSummary } from '#shared/contract/catalog';
import { createPace, paced } from './pace';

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
  const positions = new Map<string, number>();
  await paced(held.entries(), pace, ([position, { id }]) => positions.set(id, position));
  const pieces: (ProgramSummary | KeptRows)[] = [];
  await paced(programs, pace, (program) => {
    const position = positions.get(program.id) ?? held.length;
    const last = pieces.at(-1);
    if (!isSameRow(program, held[position])) pieces.push(program);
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
  const fields = Object.keys(row) as (keyof ProgramSummary)[];
  return fields.every((field) => row[field] === other[field] || isDeepStrictEqual(row[field], other[field]));
}
