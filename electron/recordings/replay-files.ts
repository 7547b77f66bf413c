// The files of a recording as a program gets them, and those of a program as a recording compares them.
import { buffer } from 'node:stream/consumers';
import { digestOf } from '#shared/digest';
import { type FileValue, type NewFile, type RunFiles, replaceFiles } from '#shared/files';
import type { Json } from '#shared/json';
import { createMemoryFiles } from '#shared/memory-files';
import { mapValues, type RecordedFile, type Recording, replaceRecordedFiles } from '#shared/recordings/recording';
import { sha256 } from '../base/digest';
import { bytesOf, compared, isNameOnly } from './file-contents';

async function* streamOf(bytes: Uint8Array): AsyncIterable<Uint8Array> {
  yield bytes;
}

/**
 * The recording with a file value in place of each of its files. `keep` gets those that have their bytes, and
 * `describe` the others, whose values name no bytes.
 */
export async function withFileValues(
  recording: Recording,
  keep: (file: NewFile) => Promise<unknown>,
  describe?: (value: FileValue, file: RecordedFile) => void,
): Promise<Recording> {
  const contents = new Map<string, [FileValue, Uint8Array]>();
  function toValue(file: RecordedFile): FileValue {
    const bytes = bytesOf(file);
    const $file = bytes ? sha256(bytes) : digestOf(file);
    const value = { $file, name: file.$file, media_type: file.media_type, size: bytes?.length ?? 0 };
    if (bytes) contents.set(`${$file} ${value.name}`, [value, bytes]);
    else describe?.(value, file);
    return value;
  }
  const real = mapValues(recording, (value) => replaceRecordedFiles(value, toValue));
  for (const [{ name, media_type }, bytes] of contents.values())
    await keep({ name, mediaType: media_type, bytes: streamOf(bytes) });
  return real;
}

export interface ReplayFiles extends RunFiles {
  describe(value: FileValue, file: RecordedFile): void;
  /** The value with what is compared of each file in its place. */
  comparable(value: Json): Json;
}

export function createReplayFiles(): ReplayFiles {
  const memory = createMemoryFiles();
  const known = new Map<string, RecordedFile>();
  const namesOnly = new Set<string>();
  function describe({ $file, name }: FileValue, file: RecordedFile): void {
    known.set(`${$file} ${name}`, file);
    if (isNameOnly(file)) namesOnly.add(name);
  }
  return {
    describe,
    open: memory.open,
    async keep(file) {
      const value = await memory.keep(file);
      describe(value, compared(value, await buffer(memory.open(value))));
      return value;
    },
    comparable: (value) =>
      replaceFiles(value, (file) => {
        const described = known.get(`${file.$file} ${file.name}`);
        const content = namesOnly.has(file.name) ? { $file: file.name } : described;
        return content ? { ...content, media_type: file.media_type } : file;
      }),
  };
}
