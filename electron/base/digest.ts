import { createHash, hash } from 'node:crypto';
import type { ProgramSource } from '#shared/formats/format';

export const sha256 = (data: string | Uint8Array): string => hash('sha256', data);

/** Names exactly these bytes under exactly these paths, wherever they lie. */
export function contentDigest({ entry, folder, files }: ProgramSource): string {
  const digest = createHash('sha256').update(folder ? `${folder}/${entry}\0` : `${entry}\0`);
  for (const [path, bytes] of [...files].sort(([a], [b]) => (a < b ? -1 : 1))) {
    digest.update(`${path}\0${bytes.length}\0`).update(bytes);
  }
  return digest.digest('hex');
}
