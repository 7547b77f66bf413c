// A recorded test as it is held in memory. Its file is shorter: see `compact.ts`.
import type { Step } from '../contract/runs';
import type { FailureRecord } from '../failure';
import { isJsonObject, type Json, type JsonObject } from '../json';

/**
 * A file in a recording. `$file` is its name. One that the program is given has its `text` or `base64`. One that it
 * makes has only what is compared: its `text`, the checksums of an archive's `parts`, its `sha256`, or nothing.
 */
export type RecordedFile = {
  $file: string;
  media_type: string;
  text?: string;
  base64?: string;
  parts?: Record<string, string>;
  sha256?: string;
};

/** `start` gives a run's seed, time zone and locale. */
export type CallKind = Step['kind'] | 'start';

export type RecordedCall = {
  kind: CallKind;
  tool?: string;
  /** What the program calls it, where its arguments do not tell. */
  name?: string;
  /** The number of a question's or a signal's answer, where an effect waits for it. */
  answer?: number;
  /** This effect waits for the answers up to that number. */
  after?: number;
  args?: Json;
  /** What the clock showed afterwards. Kept only for a program that reads it. */
  time?: string;
  result?: Json;
  error?: FailureRecord;
  /** The run ended, or lost interest, before it had a result. */
  unfinished?: true;
  /** Those of a child program. */
  calls?: RecordedCall[];
  /** Its number in the run that it came from. The file does not hold it. */
  number?: number;
  /** Where it stands in the file that it was read from. */
  line?: number;
};

export type Ending = { output: Json } | { failure: Pick<FailureRecord, 'code' | 'message'> };

export type Recording = {
  /** The release that composed its model requests, and a digest of the code that asked for them. */
  madeWith?: { repertoire: string; code: string };
  input: Json;
  /** A replay gives their results in this order. */
  calls: RecordedCall[];
  ending: Ending;
};

export const allCalls = (calls: RecordedCall[]): RecordedCall[] =>
  calls.flatMap((call) => [call, ...allCalls(call.calls ?? [])]);

const FILE_KEYS = ['$file', 'media_type', 'text', 'base64', 'parts', 'sha256'];

export const isRecordedFile = (value: Json): value is RecordedFile =>
  isJsonObject(value) &&
  typeof value.$file === 'string' &&
  typeof value.media_type === 'string' &&
  Object.keys(value).every((key) => FILE_KEYS.includes(key));

/** A copy in which each object is what `replace` makes of it. It looks inside those for which that gives nothing. */
export function replaceObjects(value: Json, replace: (object: JsonObject) => Json | undefined): Json {
  if (Array.isArray(value)) return value.map((item) => replaceObjects(item, replace));
  if (!isJsonObject(value)) return value;
  const members = (): [string, Json][] =>
    Object.entries(value).map(([key, member]) => [key, replaceObjects(member, replace)]);
  return replace(value) ?? Object.fromEntries(members());
}

/** The values that came from the run. */
export const valuesOf = ({ input, calls, ending }: Recording): Json[] => [
  input,
  ...allCalls(calls).flatMap(({ args = null, result = null }) => [args, result]),
  ending,
];

export function recordedFilesIn(value: Json): RecordedFile[] {
  if (isRecordedFile(value)) return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(recordedFilesIn) : [];
}

export const replaceRecordedFiles = (value: Json, replace: (file: RecordedFile) => Json): Json =>
  replaceObjects(value, (object) => (isRecordedFile(object) ? replace(object) : undefined));

/** A copy of the calls and of their children's, each as `change` makes it. Parents come first, as in the file. */
export const mapCalls = <From extends { calls?: From[] }, To>(calls: From[], change: (call: From) => To): To[] =>
  calls.map((call) => ({ ...change(call), ...(call.calls && { calls: mapCalls(call.calls, change) }) }));

/** A copy in which each value that came from the run is what `change` makes of it. */
export function mapValues(recording: Recording, change: (value: Json) => Json): Recording {
  const changed = <Holder extends object>(holder: Holder, keys: string[]): Holder =>
    Object.fromEntries(
      Object.entries(holder).map(([key, value]) => [
        key,
        keys.includes(key) && value !== undefined ? change(value) : value,
      ]),
    ) as Holder;
  return {
    ...changed(recording, ['input']),
    calls: mapCalls(recording.calls, (call) => changed(call, ['name', 'args', 'result', 'error'])),
    ending: changed(recording.ending, ['output', 'failure']),
  };
}
