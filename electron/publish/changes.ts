import type { FileChange } from '#shared/contract/authoring';
import type { ProgramSource } from '#shared/formats/format';
import { diffOf, withoutDiff } from '../base/diff';
import { fileText } from '../catalog/reading/file-text';

type Files = ProgramSource['files'];

export async function changesBetween(before: Files, after: Files): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const path of [...new Set([...before.keys(), ...after.keys()])].sort()) {
    const [old, now] = [before.get(path), after.get(path)];
    if (old && now && Buffer.compare(old, now) === 0) continue;
    changes.push({ path, change: old ? (now ? 'changed' : 'removed') : 'added', ...(await patchOf(path, old, now)) });
  }
  return changes;
}

async function patchOf(
  path: string,
  old?: Uint8Array,
  now?: Uint8Array,
): Promise<Pick<FileChange, 'patch' | 'omitted'>> {
  const [before, after] = [old && fileText(old), now && fileText(now)];
  if (before === null || after === null) return withoutDiff(path, 'binary', [old?.length, now?.length]);
  return { patch: await diffOf(path, before ?? null, after ?? null) };
}
