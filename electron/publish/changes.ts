import type { FileChange } from '#shared/contract/authoring';
import type { ProgramSource } from '#shared/formats/format';
import { diffOf } from '../base/diff';
import { fileText } from '../catalog/reading/file-text';

type Files = ProgramSource['files'];

export async function changesBetween(before: Files, after: Files): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const path of [...new Set([...before.keys(), ...after.keys()])].sort()) {
    const [old, now] = [before.get(path), after.get(path)];
    if (old && now && Buffer.compare(old, now) === 0) continue;
    changes.push({ path, change: old ? (now ? 'changed' : 'removed') : 'added', patch: await patchOf(path, old, now) });
  }
  return changes;
}

async function patchOf(path: string, old?: Uint8Array, now?: Uint8Array): Promise<string> {
  const [before, after] = [old && fileText(old), now && fileText(now)];
  if (before === null || after === null) return `${path} is not text.\n`;
  return diffOf(path, before ?? null, after ?? null);
}
