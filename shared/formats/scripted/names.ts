import type { ProgramSource } from '../format';

/** `triage` for `triage.oaf`, `triage.process.json` and `triage.program.py`. */
export const stemOf = (entry: string): string => entry.replace(/(\.program\.(ts|py)|(\.process)?\.[^.]+)$/, '');

export const testFileName = (entry: string): string => `${stemOf(entry)}.test.yaml`;

export const isTestFile = (fileName: string): boolean => fileName.endsWith('.test.yaml');

export const hasScriptedTests = (source: ProgramSource): boolean => source.files.has(testFileName(source.entry));

/** The files that a test gives as `{$file: PATH}`, with no content. It is only scanned, since listing must be quick. */
export function samplePathsIn(yaml: string): string[] {
  const written = yaml.matchAll(/\$file["']?: *(["']?)(?:\.\/)?([^\n\r"',{}]+)\1 *(?:\}|\r?$)/gm);
  return [...written].map(([, , path = '']) => path.trim());
}
