import type { Snapshot } from '#shared/formats/format';
import { allCalls, type Recording } from '#shared/recordings/recording';
import { firstHasty, isAnswer, waitsIn, withMarks } from './answers';
import type { Deps } from './deps';
import { type Difference, hastyEffect } from './difference';
import { type Replayed, type ReplayOptions, rehearseRecording } from './rehearse';

/** Runs the program offline against its recording. Gives the first way in which it departs from that, if any. */
export async function replay(
  deps: Deps,
  snapshot: Snapshot,
  recording: Replayed,
  options: ReplayOptions = {},
): Promise<Difference | undefined> {
  const asRun = await rehearseRecording(deps, snapshot, recording, options);
  if (asRun.difference || allCalls(recording.calls).every(({ after }) => after === undefined)) return asRun.difference;
  const slowly = await rehearseRecording(deps, snapshot, recording, options, isAnswer);
  const hasty = firstHasty(asRun.past, asRun, slowly);
  return hasty && hastyEffect(asRun.shown(hasty.effect), asRun.shown(hasty.answer));
}

/** The recording, with the answers that each of its effects waits for in this program. */
export async function withWaits(
  deps: Deps,
  snapshot: Snapshot,
  recording: Recording,
  options: ReplayOptions,
): Promise<Recording> {
  if (!allCalls(recording.calls).some(isAnswer)) return recording;
  const asRun = await rehearseRecording(deps, snapshot, recording, options);
  const slowly = await rehearseRecording(deps, snapshot, recording, options, isAnswer);
  return { ...recording, calls: withMarks(recording.calls, waitsIn(asRun.past, asRun, slowly)) };
}
