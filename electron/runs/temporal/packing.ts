import type { Snapshot } from '#shared/formats/format';
import { closureOf } from '#shared/formats/snapshot';
import { joinBytes } from '#shared/join-bytes';
import { stringifyJson } from '#shared/json';
import { encodeText } from '#shared/text';

/** Paths and lengths, in the order in which the bytes follow one another. */
type FileIndex = [path: string, length: number][];

/** The root first. Dependencies are positions in the same list. The files' bytes travel beside it, not as JSON. */
export type PackedSnapshot = (Pick<Snapshot, 'name' | 'format' | 'digest' | 'built' | 'revision'> & {
  entry: string;
  folder?: string;
  files: FileIndex;
  dependencies: [reference: string, position: number][];
})[];

type Files = ReadonlyMap<string, Uint8Array>;

const indexOf = (files: Files): FileIndex => [...files].map(([path, bytes]) => [path, bytes.length]);

const joinFiles = (...folders: Files[]): Uint8Array => joinBytes(folders.flatMap((files) => [...files.values()]));

/** Each call takes the next folder's files from what `joinFiles` made. */
function fileReader(bytes: Uint8Array): (index: FileIndex) => Files {
  let offset = 0;
  const take = (length: number): Uint8Array => {
    offset += length;
    return bytes.subarray(offset - length, offset);
  };
  return (index) => new Map(index.map(([path, length]) => [path, take(length)]));
}

export function packSnapshot(root: Snapshot): [PackedSnapshot, Uint8Array] {
  const closure = closureOf(root);
  const packed: PackedSnapshot = closure.map(({ name, format, digest, built, revision, source, dependencies }) => ({
    ...{
      name,
      format,
      digest,
      built,
      revision,
      entry: source.entry,
      folder: source.folder,
      files: indexOf(source.files),
    },
    dependencies: [...dependencies].map(([reference, pinned]) => [reference, closure.indexOf(pinned)]),
  }));
  return [packed, joinFiles(...closure.map(({ source }) => source.files))];
}

/** In the order in which they were packed. */
export function unpackSnapshots(packed: PackedSnapshot, bytes: Uint8Array): Snapshot[] {
  const read = fileReader(bytes);
  const snapshots = packed.map(({ entry, folder, files, dependencies: _, ...identity }) => ({
    ...identity,
    source: { entry, ...(folder && { folder }), files: read(files) },
    dependencies: new Map<string, Snapshot>(),
  }));
  for (const [position, { dependencies }] of packed.entries()) {
    for (const [reference, pinned] of dependencies) {
      snapshots[position]?.dependencies.set(reference, snapshots[pinned] as Snapshot);
    }
  }
  return snapshots;
}

export const sizeOf = (value: unknown): number => encodeText(stringifyJson(value)).length;
