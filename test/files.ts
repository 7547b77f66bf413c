import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { ProgramSource } from '#shared/formats/format';
import { encodeText } from '#shared/text';
import { type Files, writeFiles } from './write-files';

export { type Files, writeFiles };

/** Removed when the test ends. Its name has a space and another script, as people's folders do. */
export function tempFolder(files: Files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'repertoire 試験-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  writeFiles(folder, files);
  return folder;
}

export function programSource(entry: string, files: Files): ProgramSource {
  const bytes = (content: string | Uint8Array) => (typeof content === 'string' ? encodeText(content) : content);
  return { entry, files: new Map(Object.entries(files).map(([path, content]) => [path, bytes(content)])) };
}
