// One rehearsal of a program against its recording.
import { digestOf } from '#shared/digest';
import { isFailure } from '#shared/failure';
import type { Snapshot } from '#shared/formats/format';
import { EPOCH } from '#shared/formats/scripted/surroundings';
import { canonicalJson, type Json } from '#shared/json';
import type { ReadRecording } from '#shared/recordings/read';
import type { Ending, Recording } from '#shared/recordings/recording';
import { inputDigestOf } from '#shared/reuse/past';
import {
  type MadeCall,
  type MissedCall,
  type Rehearsal,
  type RehearsalReport,
  rehearse,
} from '#shared/reuse/rehearsal';
import type { Order } from './answers';
import { asRecorded } from './anywhere';
import type { Deps } from './deps';
import { closestTo, type Difference, otherEnding, unmadeCall, unrecordedCall } from './difference';
import { type RecordedPast, recordedPast } from './past';
import { createReplayFiles, withFileValues } from './replay-files';
import { standInsFor, withStandIns } from './stand-ins';

export interface ReplayOptions {
  /** The program is as it was recorded and Repertoire is not, so a model request that differs differs in our words. */
  isReworded?: boolean;
  signal?: AbortSignal;
}

/** A wait that was not recorded passes at once. A loop that only waits and watches the clock would never end. */
const MOST_NEW_WAITS = 1_000;

/** The others do nothing by themselves, so a program may add them and leave them out. */
const mustBeMade = ({ kind, tool, result }: RecordedPast[number]): boolean =>
  ['effect', 'ask', 'signal'].includes(kind) && tool !== 'describe_tools' && result !== undefined;

export type Replayed = Recording & Partial<Pick<ReadRecording, 'lines'>>;

type Rehearsed = Order & {
  past: RecordedPast;
  difference?: Difference;
  /** The call with its arguments as they are compared. */
  shown(call: RecordedPast[number]): RecordedPast[number];
};

export async function rehearseRecording(
  { programs, catalog, tools }: Deps,
  snapshot: Snapshot,
  recording: Replayed,
  { isReworded, signal }: ReplayOptions,
  isLate?: Rehearsal['isLate'],
): Promise<Rehearsed> {
  const files = createReplayFiles();
  const { input, calls, ending: expected } = await withFileValues(recording, files.keep, files.describe);
  const secrets = new Map<string, ReturnType<typeof standInsFor>[number]>();

  /** A secret in the program's own text comes up again, and must be hidden again. */
  function comparable<Value extends Json>(value: Value): Value {
    const described = tools.redact(files.comparable(value));
    for (const standIn of standInsFor(described)) secrets.set(standIn.pattern.source, standIn);
    return withStandIns(described, [...secrets.values()]) as Value;
  }

  /** A note counts only for its time, so any is as good as another. */
  const digestOfCall = ({ kind, tool, input }: MadeCall): string =>
    kind === 'note' ? digestOf(kind) : inputDigestOf({ tool, input: comparable(input) });
  const past = recordedPast(calls, digestOfCall, EPOCH);
  const shown = (call: RecordedPast[number]): typeof call => ({ ...call, input: comparable(call.input) });
  const unclaimed = new Set(isReworded ? past.filter(({ tool }) => tool === 'model_request').map(shown) : []);

  function identify(made: MadeCall): string {
    const digest = digestOfCall(made);
    if (made.tool !== 'model_request' || unclaimed.size === 0) return digest;
    const same = [...unclaimed].find(({ inputDigest }) => inputDigest === digest);
    const old = same ?? closestTo({ ...made, input: comparable(made.input) }, [...unclaimed]);
    if (old) unclaimed.delete(old);
    return old?.inputDigest ?? digest;
  }

  let unrecorded: MissedCall | undefined;
  let newWaits = 0;
  function improvise(call: MissedCall): Promise<Json> | undefined {
    if (call.match || unrecorded) return undefined;
    if (call.kind === 'sleep' && ++newWaits <= MOST_NEW_WAITS) return Promise.resolve(null);
    unrecorded = call;
    return undefined;
  }

  async function differenceIn({ matcher, ending, missed }: RehearsalReport): Promise<Difference | undefined> {
    const left = matcher.left() as RecordedPast;
    if (unrecorded) return unrecordedCall({ ...unrecorded, input: comparable(unrecorded.input) }, left.map(shown));
    if (!ending) {
      const line = past.find(({ id }) => id === missed[0]?.match?.id)?.recorded.line;
      return { summary: 'The program waits for a call that had not ended when the recorded run did.', line };
    }
    const [recorded, now] = [comparable(expected), comparable(endingOf(ending))];
    const isSameEnding = canonicalJson(recorded) === canonicalJson(now);
    // A program that has failed makes no further calls, and its failure says more than the first of those.
    const unmade = isSameEnding || 'output' in now ? left.find(mustBeMade) : undefined;
    if (unmade) return unmadeCall(shown(unmade));
    return isSameEnding ? undefined : otherEnding(recorded, now, recording.lines?.ending);
  }

  try {
    const report = await rehearse({
      ...{ past, snapshot, input, files, signal, identify, improvise, isLate },
      programs: asRecorded(programs, recording),
      pinFromCatalog: async (name) => (await catalog.pin({ name })).snapshot,
      defer: setImmediate,
    });
    return { ...report, past, shown, difference: await differenceIn(report) };
  } catch (error) {
    if (!isFailure(error, 'invalid_input')) throw error;
    const difference = { summary: error.message, line: recording.lines?.input };
    return { reused: [], madeAfter: new Map(), past, shown, difference };
  }
}

function endingOf(ending: NonNullable<RehearsalReport['ending']>): Ending {
  if (ending.status === 'completed') return { output: ending.output };
  return { failure: { code: ending.error.code, message: ending.error.message } };
}
