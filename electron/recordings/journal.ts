// A stored run as a recording, with all that it holds. `record.ts` takes out what does not belong in a file.
import { buffer } from 'node:stream/consumers';
import type { Run } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import { distinctFiles, type FileValue, fileKey, filesIn, replaceFiles } from '#shared/files';
import { formatBytes } from '#shared/format-bytes';
import { MODELS_NOTE } from '#shared/formats/oaf/models';
import type { Json } from '#shared/json';
import { inMiB, LIMITS } from '#shared/limits';
import {
  allCalls,
  mapValues,
  type RecordedCall,
  type RecordedFile,
  type Recording,
  valuesOf,
} from '#shared/recordings/recording';
import { isSameCall, runsAgain } from '#shared/reuse/matcher';
import { type Past, type PastCall, SURROUNDINGS_CALL } from '#shared/reuse/past';
import type { Deps } from './deps';
import { compared, whole } from './file-contents';

/** A file that the program made is read whole to be compared, here and in each replay. */
const LARGEST_MADE_FILE = LIMITS.packageBytes;

export async function journalOf(deps: Deps, run: Run, past: Past): Promise<Recording> {
  const byRun = new Map<string, Past>();
  for (const call of past) byRun.set(call.within, [...(byRun.get(call.within) ?? []), call]);

  async function callsOf(within: string): Promise<RecordedCall[]> {
    // A call that only watched over the run, and never fired, has a number below zero.
    const made = (byRun.get(within) ?? []).filter(({ step, result }) => result || (step?.number ?? 0) >= 0);
    return Promise.all(
      made.map(async (call) => ({
        ...(await recordedCall(deps, call)),
        number: call.step?.number,
        ...(call.kind === 'child' && { calls: await callsOf(call.id) }),
      })),
    );
  }

  const { input, output = null, error } = run;
  const ending = error ? { failure: { code: error.code, message: error.message } } : { output };
  return withContents(deps, { input, calls: await callsOf(''), ending });
}

async function recordedCall({ runs }: Deps, call: PastCall): Promise<RecordedCall> {
  const { kind, tool, label, input, result, step } = call;
  const time = new Date(call.time).toISOString();
  if (kind === 'note' && label === MODELS_NOTE.label && step) {
    return { kind, name: label, time, result: (await runs.step({ id: step.runId, number: step.number })).output };
  }
  const made: RecordedCall = {
    kind: isSameCall(call, SURROUNDINGS_CALL) ? 'start' : kind,
    tool,
    name: tool === 'model_request' && label !== tool ? label : undefined,
    args: input ?? undefined,
    time,
  };
  if (runsAgain(call)) return made;
  if (!result || ('error' in result && result.error.code === 'withdrawn')) return { ...made, unfinished: true };
  if ('error' in result) return { ...made, error: result.error };
  return kind === 'sleep' ? made : { ...made, result: result.value };
}

/** Those in its input, and those in a result that the call was not itself given. */
function givenFiles({ input, calls }: Recording): FileValue[] {
  const brought = allCalls(calls).flatMap(({ args, result }) => {
    const own = new Set(filesIn(args).map(fileKey));
    return filesIn(result).filter((file) => !own.has(fileKey(file)));
  });
  return [...filesIn(input), ...brought];
}

async function withContents({ files }: Deps, recording: Recording): Promise<Recording> {
  const given = new Set(givenFiles(recording).map(fileKey));
  const contents = new Map<string, RecordedFile>();
  for (const file of distinctFiles(filesIn(valuesOf(recording)))) {
    const key = fileKey(file);
    const [keep, most] = given.has(key) ? [whole, LIMITS.recordingBytes] : [compared, LARGEST_MADE_FILE];
    if (file.size > most) {
      const limit = `a recorded test takes a file of that kind up to ${inMiB(most)}`;
      throw new Failure(
        'not_recordable',
        `"${file.name}" is ${formatBytes(file.size)}, and ${limit}. Run it on a smaller sample.`,
      );
    }
    contents.set(key, keep(file, await buffer(files.open(file))));
  }
  const contentOf = (file: FileValue): Json => ({ ...contents.get(fileKey(file)), media_type: file.media_type });
  return mapValues(recording, (value) => replaceFiles(value, contentOf));
}
