import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { ProgramSource } from '#shared/formats/format';
import { encodeText } from '#shared/text';

export type Files = Record<string, string | Uint8Array>;

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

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
