import { chmodSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Files, writeFiles } from '#test/write-files';

/** Not /tmp, which on many systems is memory, where waiting for the disk costs nothing. */
const PARENT = process.env.BENCH_FOLDER ?? (process.platform === 'linux' ? '/var/tmp' : tmpdir());

const root = realpathSync(mkdtempSync(join(PARENT, 'repertoire-bench-')));
// PostgreSQL may run as another user.
chmodSync(root, 0o711);
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** A new folder on the disk that every contender uses. */
export function scratchFolder(files: Files = {}): string {
  const folder = mkdtempSync(join(root, 'x'));
  writeFiles(folder, files);
  return folder;
}
