// Where a program's recorded tests lie, whatever its format.
import type { Layout, ProgramSource } from '../formats/format';
import { stemOf } from '../formats/scripted/names';

const SUFFIX = '.recording.yaml';
const PACKAGE_FOLDER = 'tests/';

export const isRecording = (path: string): boolean => path.endsWith(SUFFIX);

/** It has a program's name before its own, which a program such as `call.recording.yaml` has not. */
export const isRecordingBeside = (fileName: string): boolean =>
  isRecording(fileName) && fileName.slice(0, -SUFFIX.length).includes('.');

/** A name has no dot, so `a.b.first.recording.yaml` belongs to `a.b.oaf` and never to `a.oaf`. */
const isTestName = (name: string): boolean => /^[^./]+$/.test(name);

const prefixOf = ({ kind }: Pick<Layout, 'kind'>, entry: string): string =>
  kind === 'folder' ? PACKAGE_FOLDER : `${stemOf(entry)}.`;

/** `triage.NAME.recording.yaml` beside `triage.oaf`, and `tests/NAME.recording.yaml` in a package. */
export const recordingFile = (layout: Pick<Layout, 'kind'>, entry: string, name: string): string =>
  prefixOf(layout, entry) + name + SUFFIX;

export function isRecordingOf(layout: Pick<Layout, 'kind'>, entry: string, path: string): boolean {
  if (!isRecording(path)) return false;
  const prefix = prefixOf(layout, entry);
  return path.startsWith(prefix) && isTestName(path.slice(prefix.length, -SUFFIX.length));
}

/** The keys of a program's recordings, sorted. */
export const recordingsIn = (layout: Pick<Layout, 'kind'>, { entry, files }: ProgramSource): string[] =>
  [...files.keys()].filter((path) => isRecordingOf(layout, entry, path)).sort();

/** The name of the test in this file. */
export const testNameOf = (path: string): string => path.slice(0, -SUFFIX.length).replace(/^.*[./]/s, '');
