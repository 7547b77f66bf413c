// Makes the text of a recorded test from a run, and proves that it replays.
import { homedir } from 'node:os';
import type { Run } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import { formatBytes } from '#shared/format-bytes';
import type { Snapshot } from '#shared/formats/format';
import { closureOf } from '#shared/formats/snapshot';
import type { Json } from '#shared/json';
import { inMiB, LIMITS } from '#shared/limits';
import { readRecording } from '#shared/recordings/read';
import { allCalls, mapValues, type Recording } from '#shared/recordings/recording';
import { writeRecording } from '#shared/recordings/write';
import { encodeText, revealed } from '#shared/text';
import { BUILT_IN } from '../runs/built-in';
import { pastOf } from '../runs/continuing/stored-past';
import { readRun, readTerms } from '../runs/store/runs';
import { allSteps } from '../runs/store/steps';
import { loadSnapshot } from '../store/snapshots';
import type { Deps } from './deps';
import type { Difference } from './difference';
import { journalOf } from './journal';
import { madeWith } from './made-with';
import { withoutChecksums, withoutClock, withoutDetails, withoutRaces } from './omissions';
import { replay, withWaits } from './replay';
import { forFolder, forText, RUN_ID, type StandIn, standInsFor, withStandIns } from './stand-ins';

export type Recorded = { text: string; recording: Recording };

type Attempt = Recorded & { difference?: Difference };

/** What a recording may need in order to replay, and is better without. They are given up in this order. */
const CONCESSIONS = ['noChecksums', 'clock', 'races', 'details', 'wholeFolder'] as const;
type Concession = (typeof CONCESSIONS)[number];

const refusal = ({ id }: Run, reason: string, trace?: string): Failure =>
  new Failure('not_recordable', `Run ${id} cannot be a test. ${reason}`, { trace });

/** Rejects with `not_recordable` for a run that gives no test. */
export function requireEnded(run: Run): void {
  if (run.format === BUILT_IN) throw refusal(run, `"${run.program}" is part of Repertoire, and has no files to test.`);
  if (run.status === 'cancelled') throw refusal(run, 'It was cancelled, so it has no ending to expect.');
  if (run.status === 'completed' || run.status === 'failed') return;
  throw refusal(run, `It is ${run.status}. Save it once it has ended.`);
}

export const snapshotOf = ({ db }: Deps, { id }: Run): Snapshot => loadSnapshot(db, readRun(db, id).snapshotId);

/** A folder that the program's own text names is no secret of this machine, and comes up again in each replay. */
function folderStandIns({ db, home }: Deps, run: Run, snapshot: Snapshot, workdir: string): StandIn[] {
  const folders: [string | undefined, string][] = [
    [run.workdir, workdir],
    [readTerms(db, run.id).trial?.original, workdir],
    [home, '/data'],
    [homedir(), '/home/user'],
  ];
  const texts = closureOf(snapshot).flatMap(({ source }) =>
    [...source.files.values()].map((each) => String(Buffer.from(each))),
  );
  return folders
    .filter((folder): folder is [string, string] => /[^/\\:]/.test(folder[0]?.replace(/^\w:/, '') ?? ''))
    .sort(([a], [b]) => b.length - a.length)
    .map(([folder, text]) => forFolder(folder, text))
    .filter(({ pattern }) => texts.every((text) => text.search(pattern) === -1));
}

export async function record(deps: Deps, run: Run, signal?: AbortSignal): Promise<Recorded> {
  const snapshot = snapshotOf(deps, run);
  const past = pastOf(deps.db, run.id);
  const journal = mapValues(await journalOf(deps, run, past), deps.tools.redact);
  const runIds = new Set([
    run.id,
    ...past.flatMap(({ step, child }) => [step, child].flatMap((of) => of?.runId ?? [])),
  ]);
  for (const id of runIds) for (const { childRunId } of allSteps(deps.db, id)) if (childRunId) runIds.add(childRunId);
  const anywhere = [...standInsFor(journal as Json), ...[...runIds].map((id) => forText(id, RUN_ID))];
  const asksModel = allCalls(journal.calls).some(({ tool }) => tool === 'model_request');
  const made = asksModel ? madeWith(deps.formats, snapshot) : undefined;
  const tried = new Map<string, Attempt>();

  async function attempt(concessions: readonly Concession[]): Promise<Attempt> {
    let kept = concessions.includes('details') ? journal : withoutDetails(journal);
    if (!concessions.includes('clock')) kept = withoutClock(kept);
    if (!concessions.includes('races')) kept = withoutRaces(kept);
    if (concessions.includes('noChecksums')) kept = withoutChecksums(kept);
    // `.` also holds in a trial's copy of the folder, but a program that takes a path apart may need a whole one.
    const workdir = concessions.includes('wholeFolder') ? '/workdir' : '.';
    const standIns = [...anywhere, ...folderStandIns(deps, run, snapshot, workdir)];
    const text = writeRecording({ ...mapValues(kept, (value) => withStandIns(value, standIns)), madeWith: made });
    const known = tried.get(text);
    if (known) return known;
    const recording = readBack(run, text);
    const result = { text, recording, difference: await replay(deps, snapshot, recording, { signal }) };
    tried.set(text, result);
    return result;
  }

  async function finished(replayed: Recorded): Promise<Recorded> {
    const recording = await withWaits(deps, snapshot, replayed.recording, { signal });
    if (recording === replayed.recording) return replayed;
    const text = writeRecording(recording);
    return { text, recording: readBack(run, text) };
  }

  const least = await attempt([]);
  if (!least.difference) return finished(least);
  const { difference } = await attempt(CONCESSIONS);
  if (difference) {
    const { summary, patch } = difference;
    throw refusal(run, `Replayed on the code that it ran, it goes another way. ${summary}`, patch && revealed(patch));
  }
  let needed: readonly Concession[] = CONCESSIONS;
  for (const concession of CONCESSIONS) {
    const fewer = needed.filter((each) => each !== concession);
    if (!(await attempt(fewer)).difference) needed = fewer;
  }
  return finished(await attempt(needed));
}

function readBack(run: Run, text: string): Recording {
  const bytes = encodeText(text);
  if (bytes.length > LIMITS.recordingBytes) {
    const size = `Its recording would be ${formatBytes(bytes.length)}, and the limit is ${inMiB(LIMITS.recordingBytes)}.`;
    throw refusal(run, `${size} Run it on a smaller sample.`);
  }
  const { recording, diagnostics } = readRecording('', bytes);
  if (recording) return recording;
  throw refusal(run, `Its recording could not be read. ${diagnostics[0]?.message}`);
}
