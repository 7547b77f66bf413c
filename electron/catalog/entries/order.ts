import { type Pace, paced } from '../../base/pace';
import type { Entry } from './entries';
import type { Names } from './trust';

export type Order = (names: Names, pace: Pace) => Promise<Entry[]>;

/** Lists entries by name, then by id. Collating is slow, so it remembers the names that it has placed before. */
export function createOrder(): Order {
  let collator: Intl.Collator | undefined;
  let placed: readonly string[] = [];

  function compare(a: string, b: string): number {
    collator ??= new Intl.Collator('en');
    return collator.compare(a, b) || (a < b ? -1 : 1);
  }

  function insert(sorted: string[], name: string): void {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compare(sorted[middle] as string, name) < 0) low = middle + 1;
      else high = middle;
    }
    sorted.splice(low, 0, name);
  }

  return async (names, pace) => {
    const sorted = placed.filter((name) => names.has(name));
    if (sorted.length < names.size) {
      const known = new Set(sorted);
      await paced(names.keys(), pace, (name) => known.has(name) || insert(sorted, name));
    }
    placed = sorted;
    const entries: Entry[] = [];
    await paced(sorted, pace, (name) => {
      const namesakes = names.get(name) ?? [];
      for (const entry of namesakes.length > 1 ? namesakes.toSorted((a, b) => compare(a.id, b.id)) : namesakes)
        entries.push(entry);
    });
    return entries;
  };
}
