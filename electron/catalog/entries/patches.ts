import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Catalog, CatalogPatch, KeptRows, ProgramSummary } from '#shared/contract/catalog';
import { createPace, paced } from '../../base/pace';

/** How many sent lists are remembered. A reader that holds an older one gets every row again. */
const LISTS_KEPT = 4;
/** Few enough to be encoded without holding up the event loop. */
const ROWS_PER_PATCH = 250;

/** The changes that turn the list which a reader holds into `listing`. Each sent list has an id, its `edition`. */
export type Patcher = (listing: Catalog, since?: string) => AsyncGenerator<CatalogPatch, void>;

/** Remembers the lists that it sent last, so that a reader is sent only the rows that it lacks. */
export function createPatcher(): Patcher {
  const sent: { edition: string; listing: Catalog }[] = [];

  function editionOf(listing: Catalog): string {
    const known = sent.find((one) => one.listing === listing);
    if (known) return known.edition;
    const edition = randomUUID();
    sent.unshift({ edition, listing });
    sent.splice(LISTS_KEPT);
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
  const positions = new Map(held.map(({ id }, position) => [id, position]));
  const pieces: (ProgramSummary | KeptRows)[] = [];
  await paced(programs, pace, (program) => {
    const position = positions.get(program.id);
    const last = pieces.at(-1);
    if (position === undefined || !isDeepStrictEqual(program, held[position])) pieces.push(program);
    else if (Array.isArray(last) && last[1] === position) last[1]++;
    else pieces.push([position, position + 1]);
  });
  for (let start = 0; start < pieces.length; start += ROWS_PER_PATCH) {
    await pace();
    yield { rows: pieces.slice(start, start + ROWS_PER_PATCH) };
  }
}
