import { orderAbilities } from '#shared/abilities';
import { LIMITS } from '#shared/limits';
import { type Pace, paced } from '../../base/pace';
import { parseReference } from '../pinning/freeze';
import { type Publication, selectRevision } from '../published/publications';
import type { Entry } from './entries';
import { obstacles, widening } from './obstacles';

/** By public name. Where several share one, those that could be used come first. */
export type Names = ReadonlyMap<string, Entry[]>;

export type Target = { entry: Entry; publication?: Publication };

/** Decides which entries are usable, and gives each of the others its obstacle. */
export async function judge(entries: Entry[], pace: Pace): Promise<Names> {
  const names = new Map<string, Entry[]>();
  await paced(entries, pace, (entry) => {
    if (entry.authorization === null) entry.obstacle ??= obstacles.revoked;
    const namesakes = names.get(entry.facts.name);
    if (namesakes) namesakes.push(entry);
    else names.set(entry.facts.name, [entry]);
  });
  for (const [name, namesakes] of names) if (namesakes.length > 1) settleName(name, namesakes);

  const unsettled = new Set<Entry>();
  await paced(entries, pace, (entry) => {
    if (!entry.authorization) entry.obstacle ??= obstacles.unauthorized;
    if (entry.publications.length > 0) return;
    if (entry.facts.dependencies.length > 0) unsettled.add(entry);
    else entry.obstacle ??= widening(entry.abilities, entry.authorization ?? []);
  });

  // Each round settles the callers whose dependencies are settled, so what is left is too deep or in a cycle.
  const isReady = (entry: Entry): boolean =>
    targetsOf(entry, names).every(([, target]) => !target || !unsettled.has(target.entry));
  for (let depth = 1; depth < LIMITS.childDepth; depth++) {
    const ready: Entry[] = [];
    await paced(unsettled, pace, (entry) => isReady(entry) && ready.push(entry));
    await paced(ready, pace, (entry) => {
      settleDependencies(entry, names);
      unsettled.delete(entry);
    });
  }
  for (const entry of unsettled) entry.obstacle ??= obstacles.endless;
  return names;
}

/** A program that is broken, revoked or gone lays no claim to its name. */
function settleName(name: string, namesakes: Entry[]): void {
  namesakes.sort((a, b) => Number(Boolean(a.obstacle)) - Number(Boolean(b.obstacle)));
  const claimants = namesakes.filter(({ obstacle }) => !obstacle);
  if (claimants.length < 2) return;
  const ids = claimants.map(({ id }) => id);
  const obstacle = obstacles.ambiguous(name, ids);
  for (const entry of claimants) entry.obstacle = obstacle;
}

function targetsOf({ facts }: Entry, names: Names): [string, Target | undefined][] {
  return facts.dependencies.map((reference) => [reference, resolve(names, reference)]);
}

function settleDependencies(entry: Entry, names: Names): void {
  const targets = targetsOf(entry, names);
  const inherited = targets.flatMap(([, target]) => (target?.publication ?? target?.entry)?.abilities ?? []);
  if (inherited.length > 0) entry.abilities = orderAbilities([...entry.abilities, ...inherited]);
  entry.obstacle ??= widening(entry.abilities, entry.authorization ?? []);
  for (const [reference, target] of targets) {
    if (!target || target.entry.obstacle)
      entry.obstacle ??= obstacles.missingDependency(reference, target?.entry.obstacle);
  }
}

/** What `NAME`, `NAME@VERSION` or `NAME@COMMIT` means, usable or not. */
export function resolve(names: Names, reference: string): Target | undefined {
  const [exact] = names.get(reference) ?? [];
  if (exact) return { entry: exact, publication: exact.publications[0] };
  const { name, selector } = parseReference(reference);
  if (selector === undefined) return undefined;
  for (const entry of names.get(name) ?? []) {
    const publication = selectRevision(entry.publications, selector);
    if (publication || entry.facts.version === selector) return { entry, publication };
  }
  return undefined;
}
