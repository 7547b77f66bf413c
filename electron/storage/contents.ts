import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FolderPart } from '#shared/contract/storage';
import { DATABASE } from '../backup/archive';
import { REPLACED_PREFIX } from '../backup/swap';
import { createPace, type Pace } from '../base/pace';
import { CHANGES_FOLDER } from '../changes/copies';
import { COPIES_FOLDER } from '../files/copies';
import { PYTHON_CACHE } from '../python/packages';
import { CACHE_FOLDER } from '../typescript/packages/cache';

/** An entry of the data folder belongs to the first part whose prefix it has. */
const PARTS: (Omit<FolderPart, 'bytes'> & { prefix: string })[] = [
  { id: 'database', prefix: DATABASE, label: 'Database', detail: 'Runs, chats, triggers and settings' },
  {
    id: 'files',
    prefix: COPIES_FOLDER,
    label: 'Files',
    detail: 'Those that runs were given and made. They go with their runs',
  },
  {
    id: 'changes',
    prefix: CHANGES_FOLDER,
    label: 'Copies for undo',
    detail: 'Of the folders that runs worked in. They go with their runs',
  },
  { id: 'programs', prefix: 'programs', label: 'Published programs', detail: 'With their Git history' },
  { id: 'drafts', prefix: 'drafts', label: 'Drafts', detail: 'Programs that you are writing' },
  { id: 'sources', prefix: 'sources', label: 'Sources', detail: 'Clones of those added by URL' },
  {
    id: 'packages',
    prefix: CACHE_FOLDER,
    label: 'npm packages',
    detail: 'With their bundles. They are fetched again when needed',
  },
  {
    id: 'python',
    prefix: PYTHON_CACHE,
    label: 'Python packages',
    detail: 'With uv and pytest. They are installed again when needed',
  },
  {
    id: 'replaced',
    prefix: REPLACED_PREFIX,
    label: 'Replaced by a restore',
    detail: `The ${REPLACED_PREFIX}… folders, which stay until you remove them`,
  },
  { id: 'other', prefix: '', label: 'Other', detail: 'Caches and keys' },
];

/** `storedFileBytes` are in the database, and count as files. */
export async function measureParts(home: string, storedFileBytes: number): Promise<FolderPart[]> {
  const pace = createPace();
  const moved: Partial<Record<FolderPart['id'], number>> = { database: -storedFileBytes, files: storedFileBytes };
  const parts = PARTS.map((part) => ({ ...part, bytes: moved[part.id] ?? 0 }));
  for (const name of readdirSync(home)) {
    const part = parts.find(({ prefix }) => name.startsWith(prefix));
    if (part) part.bytes += await sizeOf(join(home, name), pace);
  }
  return parts.filter(({ bytes }) => bytes > 0).map(({ prefix: _, ...part }) => part);
}

/** It opens no file, since closing one of the database's would drop this process's locks on it. */
async function sizeOf(path: string, pace: Pace): Promise<number> {
  await pace();
  try {
    const stats = lstatSync(path);
    if (!stats.isDirectory()) return stats.size;
    let bytes = 0;
    for (const name of readdirSync(path)) bytes += await sizeOf(join(path, name), pace);
    return bytes;
  } catch (error) {
    // Others go on working in the folder meanwhile.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return 0;
    throw error;
  }
}
