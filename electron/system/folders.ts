import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { typedPath } from '../base/paths';

const MOST_SUGGESTIONS = 12;

export async function completeFolder(typed: string): Promise<string[]> {
  const path = typedPath(typed || '~/');
  const [parent, prefix] = /(^|[\\/])$/.test(typed) ? [path, ''] : [dirname(path), basename(path).toLowerCase()];
  // A half-typed path is often no folder at all, and then has nothing to suggest.
  const entries = await readdir(parent, { withFileTypes: true }).catch(() => []);
  return entries
    .filter((entry) => entry.isDirectory() && entry.name.toLowerCase().startsWith(prefix))
    .filter((entry) => prefix !== '' || !entry.name.startsWith('.'))
    .map((entry) => join(parent, entry.name))
    .sort()
    .slice(0, MOST_SUGGESTIONS);
}
