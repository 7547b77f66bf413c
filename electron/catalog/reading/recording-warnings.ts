import { LRUCache } from 'lru-cache';
import type { Diagnostic, ProgramSource } from '#shared/formats/format';
import { readRecording } from '#shared/recordings/read';
import { sha256 } from '../../base/digest';

/** The editor validates at each keystroke, and a recording may take a second to read. */
const known = new LRUCache<string, Diagnostic[]>({ max: 256 });

export function recordingWarnings({ files }: ProgramSource, file: string): Diagnostic[] {
  const bytes = files.get(file) ?? new Uint8Array();
  const key = `${sha256(bytes)} ${file}`;
  const diagnostics = known.get(key) ?? readRecording(file, bytes).diagnostics;
  known.set(key, diagnostics);
  return diagnostics.map((found) => ({ ...found, severity: 'warning' }));
}
