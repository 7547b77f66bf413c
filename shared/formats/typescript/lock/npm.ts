// package-lock.json and npm-shrinkwrap.json, versions 2 and 3. A package's id is the folder that npm puts it in.
import { type Json, parseJson } from '../../../json';
import { joinPaths, partsOf } from '../../source-paths';
import {
  type Edge,
  type Entry,
  fieldOf,
  isForPlatforms,
  type Lock,
  originOf,
  textAt,
  textsAt,
  UnreadableLock,
  wantedBy,
} from './lock';

const MODULES = 'node_modules/';

export function readNpmLock(text: string, workspace: string): Lock {
  const packages = packagesIn(text);

  /** As Node looks for it: in this folder's node_modules, and then in each above. */
  function find(from: string, name: string): string | undefined {
    const parts = partsOf(from);
    return [...parts, '']
      .map((_, up) => joinPaths(...parts.slice(0, parts.length - up), MODULES, name))
      .find((id) => fieldOf(packages, id));
  }

  function edgesOf(id: string, entry: Json): Edge[] {
    const edges = ['dependencies', 'optionalDependencies', 'peerDependencies'].flatMap((field) =>
      textsAt(entry, field).map(([name, wanted]) => ({
        name,
        wanted,
        id: find(id, name),
        optional: field !== 'dependencies',
      })),
    );
    return edges.filter((edge) => !(edge.id && isInArchive(fieldOf(packages, edge.id))));
  }

  return {
    direct: (name) => ({ name, id: find(workspace, name), wanted: wantedBy(fieldOf(packages, workspace), name) }),
    entry(id): Entry | undefined {
      const entry = fieldOf(packages, id);
      if (!entry) return undefined;
      const resolved = textAt(entry, 'resolved');
      const origin = fieldOf(entry, 'link') ? 'a path' : originOf(resolved);
      return {
        name: textAt(entry, 'name') ?? id.slice(id.lastIndexOf(MODULES) + MODULES.length),
        version: textAt(entry, 'version'),
        integrity: textAt(entry, 'integrity'),
        resolved,
        // A registry's archive has a URL too.
        origin: origin === 'a URL' ? undefined : origin,
        forPlatforms: isForPlatforms(entry),
        edges: edgesOf(id, entry),
      };
    },
  };
}

/** It comes inside the package that holds it. What the project itself bundles is marked too, but has its own hash. */
const isInArchive = (entry?: Json): boolean => Boolean(fieldOf(entry, 'inBundle')) && !textAt(entry, 'integrity');

function packagesIn(text: string): Json {
  let lock: Json;
  try {
    lock = parseJson(text);
  } catch {
    throw new UnreadableLock('is not valid JSON');
  }
  const packages = fieldOf(lock, 'packages');
  if (packages) return packages;
  throw new UnreadableLock(fieldOf(lock, 'lockfileVersion') === 1 ? 'is from npm 6 or earlier' : 'lists no packages');
}
