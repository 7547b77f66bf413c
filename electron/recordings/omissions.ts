// What differs from one run to the next, and few programs read. A recording is kept without each where it replays so.
import { isJsonObject, type Json, type JsonObject } from '#shared/json';
import {
  mapCalls,
  mapValues,
  type RecordedCall,
  type Recording,
  replaceRecordedFiles,
} from '#shared/recordings/recording';
import { HTTP_TOOL } from '#shared/tools/names';

const PASSING_HEADER =
  /^(date|age|expires|connection|keep-alive|transfer-encoding|content-length|set-cookie|server-timing|cf-.*|.*(request|trace)-?id|.*rate-?limit.*)$/;

const without = (object: JsonObject, isLeftOut: (key: string) => boolean): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !isLeftOut(key)));

function kept(calls: RecordedCall[], keeps: (call: RecordedCall) => boolean): RecordedCall[] {
  return calls.filter(keeps).map((call) => (call.calls ? { ...call, calls: kept(call.calls, keeps) } : call));
}

/** The times, the seed and the time zone. Steps and notes are there only for their times. */
export function withoutClock(recording: Recording): Recording {
  const isForTime = ({ kind, result }: RecordedCall): boolean =>
    ['start', 'now', 'step'].includes(kind) || (kind === 'note' && result === undefined);
  const calls = kept(recording.calls, (call) => !isForTime(call));
  return { ...recording, calls: mapCalls(calls, (call) => ({ ...call, time: undefined })) };
}

function plainResult({ kind, tool, result }: RecordedCall): Json | undefined {
  if (kind === 'note') return undefined;
  if (!isJsonObject(result)) return result;
  if (kind === 'signal') return { ...result, id: 'SIGNAL_ID' };
  if (tool === 'model_request') return without(result, (key) => key === 'usage' || key === 'reasoning');
  if (tool !== HTTP_TOOL || !isJsonObject(result.headers)) return result;
  return { ...result, headers: without(result.headers, (name) => PASSING_HEADER.test(name)) };
}

/** A model's usage and reasoning, a reply's date and ids, a failure's trace, and the environment's choice of models. */
export function withoutDetails(recording: Recording): Recording {
  const calls = mapCalls(recording.calls, (call) => {
    const { trace: _, ...error } = call.error ?? {};
    return { ...call, result: plainResult(call), error: call.error && (error as typeof call.error) };
  });
  return { ...recording, calls };
}

/** The checksums of the files that it makes, for bytes that are never the same twice. */
export const withoutChecksums = (recording: Recording): Recording =>
  mapValues(recording, (value) => replaceRecordedFiles(value, ({ parts: _, sha256: __, ...file }) => file));

/** Which of the calls that overlapped ended first. They are listed as they began. */
export function withoutRaces(recording: Recording): Recording {
  const asBegun = (calls: RecordedCall[]): RecordedCall[] =>
    calls
      .toSorted((a, b) => (a.number ?? 0) - (b.number ?? 0))
      .map((call) => (call.calls ? { ...call, calls: asBegun(call.calls) } : call));
  return { ...recording, calls: asBegun(recording.calls) };
}
