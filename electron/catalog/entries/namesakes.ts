import type { Clash, ProgramSummary } from '#shared/contract/catalog';
import { starterReference } from '../reference';
import { type Entry, isStarter } from './entries';
import type { Names } from './names';
import { obstacles } from './obstacles';

const MOST_RIVALS = 3;

/** The user's own program, authorized. Only those compete for a name. */
const isChosen = (entry: Entry): boolean => !isStarter(entry) && Boolean(entry.authorization);

/** Its files are there, and valid. */
export const isWhole = ({ obstacle }: Entry): boolean =>
  obstacle?.code !== 'invalid' && obstacle?.code !== 'missing_source';

/** A chosen program keeps a starter's name while it is broken, so that the starter never runs in its place unasked. */
function rankOf(entry: Entry): number {
  if (isChosen(entry)) return isWhole(entry) ? 0 : 1;
  if (isStarter(entry)) return 2;
  return entry.obstacle ? 4 : 3;
}

/** Puts first the entry that the name means. Where two chosen programs are whole, neither can be used. */
export function settleName(name: string, namesakes: Entry[]): void {
  namesakes.sort((a, b) => rankOf(a) - rankOf(b));
  const claimants = namesakes.filter((entry) => rankOf(entry) === 0);
  if (claimants.length < 2) return;
  const obstacle = obstacles.ambiguous(
    name,
    claimants.map(({ path }) => path),
  );
  for (const entry of claimants) entry.obstacle = obstacle;
}

/** Whether authorizing it would take a name that now means a starter. */
export function wouldTakeStarterName(names: Names, entry: Entry): boolean {
  const [holder] = names.get(entry.facts.name) ?? [];
  return holder !== undefined && holder !== entry && isStarter(holder);
}

/** How an entry stands among those of its name. */
export function standingOf(names: Names, entry: Entry): Pick<ProgramSummary, 'reference' | 'path' | 'rivals'> {
  const { name } = entry.facts;
  const namesakes = names.get(name) ?? [];
  const others = namesakes.slice(0, MOST_RIVALS + 1).filter(({ id }) => id !== entry.id);
  if (others.length === 0) return { reference: name };
  const rivals = others
    .filter(({ authorization }) => authorization)
    .slice(0, MOST_RIVALS)
    .map((rival) => ({ id: rival.id, path: rival.path, starter: isStarter(rival) }));
  const hasTwin = !isStarter(entry) && others.some((other) => !isStarter(other));
  return {
    reference: isStarter(entry) && namesakes[0]?.id !== entry.id ? starterReference(name) : name,
    ...(hasTwin && { path: entry.path }),
    ...(rivals.length > 0 && { rivals }),
  };
}

/** A program that is about to be published. */
export type Newcomer = { name: string; digest: string; workingCopy?: string };

/** `origins` holds, for each path that was published from, the program's name. */
export function clashOf(
  names: Names,
  origins: Map<string, string>,
  { name, digest, workingCopy }: Newcomer,
): Clash | undefined {
  const namesakes = names.get(name) ?? [];
  const [holder] = namesakes;
  if (holder && isStarter(holder)) return { kind: 'starter', message: takingStarterName(name) };
  const joinsIt = ({ publications, path, facts }: Entry): boolean =>
    publications.length > 0 || path === workingCopy || origins.get(path) === name || facts.digest === digest;
  const rival = namesakes.find((entry) => rankOf(entry) === 0 && !joinsIt(entry));
  if (!rival) return undefined;
  const message = `${name} is also the name of ${rival.path}. Once this is published, neither can be used until you rename or revoke one.`;
  return { kind: 'program', message };
}

export const takingStarterName = (name: string): string =>
  `${name} is the name of a starter, and will mean your program instead. The starter stays as ${starterReference(name)}, and the other starters still call it.`;
