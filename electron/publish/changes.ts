import type { FileChange } from '#shared/contract/authoring';
import type { Layout, ProgramSource } from '#shared/formats/format';
import { isBuiltFile } from '#shared/formats/source-paths';
import { diffOf, withoutDiff } from '../base/diff';
import { fileText } from '../catalog/reading/file-text';
import { importRules } from '../catalog/reading/list-files';

type Files = ProgramSource['files'];

/** With the layout of a program that imports, it leaves out what was built, and the lines of a lock file. */
export async function changesBetween(before: Files, after: Files, layout?: Layout): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  const imports = layout && importRules(layout);
  for (const path of [...new Set([...before.keys(), ...after.keys()])].sort()) {
    const [old, now] = [before.get(path), after.get(path)];
    if ((imports && isBuiltFile(path)) || (old && now && Buffer.compare(old, now) === 0)) continue;
    const patch = imports?.isLock(path)
      ? withoutDiff(path, 'lock', [old?.length, now?.length])
      : await patchOf(path, old, now);
    changes.push({ path, change: old ? (now ? 'changed' : 'removed') : 'added', ...patch });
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
