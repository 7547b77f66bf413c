import { digestOf } from '../digest';
import type { Snapshot } from './format';

/** All of a snapshot but its files, for which its digest stands. */
export type Manifest = Pick<Snapshot, 'name' | 'format' | 'digest' | 'built' | 'revision'> & {
  entry: string;
  folder?: string;
  /** Reference and snapshot id. */
  dependencies: [string, string][];
};

/** Remembers by object, since a dependency that many programs share would otherwise be visited once per path. */
function perSnapshot<Value>(compute: (snapshot: Snapshot) => Value): (snapshot: Snapshot) => Value {
  const known = new WeakMap<Snapshot, Value>();
  return (snapshot) => {
    const value = known.get(snapshot) ?? compute(snapshot);
    known.set(snapshot, value);
    return value;
  };
}

export function manifestOf({ name, format, digest, built, revision, source, dependencies }: Snapshot): Manifest {
  const ids = [...dependencies].map(([reference, pinned]): [string, string] => [reference, snapshotId(pinned)]);
  return { name, format, digest, built, revision, entry: source.entry, folder: source.folder, dependencies: ids };
}

export const snapshotId: (snapshot: Snapshot) => string = perSnapshot((snapshot) => digestOf(manifestOf(snapshot)));

/** Changes with any authored byte of the program or of what it can call, and with nothing else. */
export const codeDigest: (snapshot: Snapshot) => string = perSnapshot(({ digest, dependencies }) =>
  dependencies.size === 0
    ? digest
    : digestOf([digest, Object.fromEntries([...dependencies].map(([name, pinned]) => [name, codeDigest(pinned)]))]),
);

/** The snapshot and all that it can reach, nearest first. */
export function closureOf(snapshot: Snapshot): Snapshot[] {
  const reached = new Set([snapshot]);
  for (const { dependencies } of reached) for (const dependency of dependencies.values()) reached.add(dependency);
  return [...reached];
}
