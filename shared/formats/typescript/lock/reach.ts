// Follows a lock from one imported name to every package that it may need, and refuses what cannot be verified.
import satisfies from 'semver/functions/satisfies.js';
import { Failure } from '../../../failure';
import { MANIFEST } from '../modules';
import { type Integrity, strongestOf } from './integrity';
import { type Edge, type Entry, type Origin, originOf, unaliased, wantedBy } from './lock';
import type { Project } from './project';

/** A stranger may hold this name in a registry. */
export const OWN_PACKAGE = 'repertoire';

export interface Package {
  /** Its place in the lock. One version can have several, each with other dependencies. */
  id: string;
  name: string;
  version: string;
  integrity: Integrity;
  /** Where it came from when it was locked. */
  resolved?: string;
  /** Ids, by the names that it imports. */
  dependencies: Map<string, string>;
}

export const labelOf = ({ name, version }: Pick<Package, 'name' | 'version'>): string => `${name}@${version}`;

// Both become part of an address.
const NAME = /^(@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/;
const VERSION = /^\d+\.\d+\.\d+[\w.+-]*$/;

/** The package that the author imports as `name` comes first. Throws a `Failure` at the first that cannot be had. */
export function reach(project: Project, name: string): Package[] {
  const { lock, lockFile, install } = project;
  const reached = new Map<string, Package>();
  const queue: Edge[] = [directEdge(project, name)];

  for (const edge of queue) {
    if (edge.id !== undefined && reached.has(edge.id)) continue;
    const subject = edge === queue[0] ? name : `${edge.name}, which ${name} needs,`;
    const entry = edge.id === undefined ? undefined : lock.entry(edge.id);
    if (edge.id === undefined || !entry) {
      if (edge.optional) continue;
      throw new Failure('stale_lock_file', `${subject} is missing from ${lockFile}. Run "${install}".`);
    }
    // Leaving these out on every system keeps the bundle the same on all.
    if (edge.optional && entry.forPlatforms) continue;
    if (entry.name === OWN_PACKAGE && edge !== queue[0]) continue;
    const found = verifiable(project, subject, edge, entry);
    if (found instanceof Failure) {
      if (edge.optional) continue;
      throw found;
    }
    const edges = entry.edges.filter((to) => to.name !== OWN_PACKAGE);
    const dependencies = new Map(edges.flatMap((to) => (to.id === undefined ? [] : [[to.name, to.id] as const])));
    reached.set(edge.id, { id: edge.id, ...found, dependencies });
    queue.push(...edges);
  }
  return [...reached.values()];
}

function directEdge({ manifest, lock, lockFile, add, install }: Project, name: string): Edge {
  const wanted = wantedBy(manifest, name);
  const origin = originOf(wanted);
  if (origin) throw notFromRegistry(name, origin);
  const edge = lock.direct(name, wanted);
  const stale = (how: string): Failure =>
    new Failure('stale_lock_file', `${lockFile} is out of date: ${how}. Run "${install}".`);
  if (wanted === undefined) {
    if (edge.id === undefined) {
      throw new Failure('package_not_locked', `${name} is not in ${lockFile}. Run "${add} ${name}".`);
    }
    if (edge.wanted !== undefined) throw stale(`it has ${name}, which ${MANIFEST} no longer lists`);
    return edge;
  }
  const entry = edge.id === undefined ? undefined : lock.entry(edge.id);
  if (!entry) throw stale(`it lacks ${name} ${wanted}, which ${MANIFEST} asks for`);
  const [realName, range] = unaliased(name, wanted);
  const fits = entry.name === realName && satisfies(entry.version ?? '', range, { loose: true });
  if (fits || edge.wanted === wanted) return { ...edge, wanted };
  throw stale(`it has ${entry.name} ${entry.version ?? `from ${entry.origin}`}, and ${MANIFEST} asks for ${wanted}`);
}

function verifiable(
  { lockFile, install }: Project,
  subject: string,
  { wanted }: Edge,
  entry: Entry,
): Omit<Package, 'id' | 'dependencies'> | Failure {
  const { name, version = '', resolved } = entry;
  const origin = entry.origin ?? (originOf(wanted) === 'a URL' ? 'a URL' : undefined);
  if (origin) return notFromRegistry(subject, origin);
  if (name === OWN_PACKAGE) {
    const remedy = 'A program imports "repertoire/program", which is supplied.';
    return new Failure('reserved_package', `The package ${OWN_PACKAGE} is never installed. ${remedy}`);
  }
  const renew = `Remove ${lockFile} and node_modules, and run "${install}".`;
  if (!NAME.test(name) || !VERSION.test(version)) {
    return new Failure('bad_lock_file', `${subject} has no valid name and version in ${lockFile}. ${renew}`);
  }
  const integrity = strongestOf(entry.integrity);
  if (integrity) return { name, version, integrity, resolved };
  return new Failure(
    'no_integrity',
    `${subject} has no integrity hash in ${lockFile}, so it cannot be checked. ${renew}`,
  );
}

function notFromRegistry(subject: string, origin: Origin): Failure {
  const remedy = 'Use a version from a registry, or import the files by a relative path.';
  return new Failure(
    'package_not_from_registry',
    `${subject} comes from ${origin}, which a program cannot use. ${remedy}`,
  );
}
