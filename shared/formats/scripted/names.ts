import type { ProgramSource } from '../format';

/** `triage.oaf` is tested by `triage.test.yaml`, and `review.process.json` by `review.test.yaml`. */
export const testFileName = (entry: string): string => entry.replace(/(\.process)?\.[^.]+$/, '.test.yaml');

export const isTestFile = (fileName: string): boolean => fileName.endsWith('.test.yaml');

export const hasScriptedTests = (source: ProgramSource): boolean => source.files.has(testFileName(source.entry));
