import type { Place } from '../run-context';
import { didYouMean } from '../suggest';
import { MCP_PREFIX, TOOLS } from '../tools/declarations';
import { type Journaled, within } from './request';

type Names = {
  /** The tools that there are, before `allow` and `deny`. */
  available: string[];
  /** Those that the program asked for. */
  names: string[];
  allow?: string[];
  deny: string[];
};

/** Python lets `tools_deny="bash"` through in place of a list, and it works. */
const asList = (names: string[] | string): string[] => (Array.isArray(names) ? names : (names.match(/[\w.-]+/g) ?? []));

/** A name that matches nothing is no error, since a program may name the tools of a server that only some people have. */
export async function warnOfUnknownNames(context: Journaled, place: Place, given: Names): Promise<void> {
  const { available, names, allow = [], deny } = given;
  const hasAll = names.includes('all');
  const known = [...available, ...Object.keys(TOOLS)];
  // Without `all`, the servers were not asked what else they have.
  const isUnknown = (name: string): boolean => !known.includes(name) && (hasAll || !name.startsWith(MCP_PREFIX));
  const isMissing = (name: string): boolean => name !== 'all' && !available.includes(name);
  const isWholeServer = (name: string): boolean => available.some((tool) => tool.startsWith(`${name}__`));
  const lists = {
    denies: asList(deny).filter(isUnknown),
    allows: asList(allow).filter(hasAll ? isMissing : isUnknown),
    offers: hasAll ? names.filter((name) => isMissing(name) && !isWholeServer(name)) : [],
  };
  const warnings = Object.entries(lists).flatMap(([verb, unknown]) =>
    unknown.map((name) =>
      `The program ${verb} "${name}", but its agent has no such tool, so this has no effect. ${didYouMean(name, available) ?? ''}`.trim(),
    ),
  );
  if (warnings.length > 0)
    await context.note({ ...within(place, 'tools/unknown', 'Warn of unknown tools'), topic: 'warning' }, warnings);
}
