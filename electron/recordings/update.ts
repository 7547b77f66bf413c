// Records again the tests that no longer pass. A trial asks the real model for what has changed, and performs no effect.
import { readFile } from 'node:fs/promises';
import { overflowOf } from '#shared/agents/room';
import type { Rerecorded } from '#shared/contract/recordings';
import type { Run } from '#shared/contract/runs';
import { Failure, isFailure } from '#shared/failure';
import { filesIn } from '#shared/files';
import { formatCost } from '#shared/format-cost';
import type { TestOptions } from '#shared/formats/format';
import { recordingsIn, testNameOf } from '#shared/recordings/names';
import { readRecording } from '#shared/recordings/read';
import { allCalls, type Recording } from '#shared/recordings/recording';
import { createMatcher } from '#shared/reuse/matcher';
import { inputDigestOf } from '#shared/reuse/past';
import { encodeText, revealed } from '#shared/text';
import { toolDeclaration } from '#shared/tools/declarations';
import { diffOf } from '../base/diff';
import type { PinnedProgram } from '../catalog';
import { buildSnapshot } from '../catalog/pinning/build';
import { freeze } from '../catalog/pinning/freeze';
import { checkProgram, diagnosticLine, requireValid } from '../catalog/reading/check';
import { fileText } from '../catalog/reading/file-text';
import { giveToRun } from '../files/holds';
import { editableLocation, fileOf, saveFile } from '../publish/location';
import { pastOf } from '../runs/continuing/stored-past';
import type { Deps } from './deps';
import { unrecordedCall } from './difference';
import { type RecordedPast, recordedPast } from './past';
import { realRunRemedy } from './real-run';
import { record } from './record';
import { replay } from './replay';
import { withFileValues } from './replay-files';

/** A trial works on a copy of `workdir`, which is by default the program's own folder. */
export type UpdateOptions = TestOptions & { workdir?: string };

/** Rejects, once it has tried them all, when any could not be recorded. Such a file stays as it was. */
export async function updateRecordings(deps: Deps, typed: string, options: UpdateOptions): Promise<Rerecorded[]> {
  const { onOutput, signal } = options;
  const location = editableLocation(deps, typed);
  const pinned = await pinAsTested(deps, location.path, options);
  const { snapshot } = pinned;
  const workdir = options.workdir ?? location.base;

  async function update(file: string, bytes: Uint8Array): Promise<Rerecorded | undefined> {
    const { recording, diagnostics } = readRecording(file, bytes);
    if (!recording) throw new Failure('invalid', diagnostics.map(diagnosticLine).join('\n'));
    if (!(await replay(deps, snapshot, recording, { signal }))) return undefined;

    onOutput(`Recording ${file} again…\n`);
    const trial = await runTrial(deps, pinned, recording, { ...options, workdir });
    if (trial.error?.code === 'trial_stopped') {
      onOutput(revealed(await whatStopped(deps, trial, recording)));
      const remedy = realRunRemedy(recording, { path: location.path, name: testNameOf(file), workdir });
      throw new Failure(trial.error.code, `${trial.error.message}\n${remedy}`);
    }
    refuseFailure(trial, recording);
    const recorded = await record(deps, trial, signal);
    refuseModelFault(recorded.recording, recording);

    const path = fileOf(location, file);
    if (!(await readFile(path)).equals(bytes)) throw new Failure('changed_on_disk', 'It was edited meanwhile.');
    signal?.throwIfAborted();
    const before = fileText(bytes) ?? '';
    await saveFile(path, encodeText(before.includes('\r\n') ? recorded.text.replaceAll('\n', '\r\n') : recorded.text));
    deps.events.changed('workspaces');
    const patch = await diffOf(file, before.replaceAll('\r\n', '\n'), recorded.text);
    const cost = trial.usage?.costUsd ? `, for ${formatCost(trial.usage.costUsd)}` : '';
    onOutput(revealed(`${patch}Updated ${file}${cost}.\n\n`));
    return { file, patch };
  }

  const files = recordingsIn(location.layout, snapshot.source);
  if (files.length === 0)
    onOutput(`${snapshot.name} has no recorded tests. Save a run as one: repertoire runs save-test ID\n`);
  const updated: Rerecorded[] = [];
  const stopped: Failure[] = [];
  for (const file of files) {
    try {
      const change = await update(file, snapshot.source.files.get(file) ?? new Uint8Array());
      if (change) updated.push(change);
    } catch (error) {
      if (!isFailure(error) || signal?.aborted) throw error;
      stopped.push(new Failure(error.code, revealed(`${file} was left as it is. ${error.message}`), error));
    }
  }
  const [first] = stopped;
  if (first) throw new Failure(first.code, stopped.map(({ message }) => message).join('\n'), { trace: first.trace });
  return updated;
}

/** As the gate has it: with the catalog's programs for those that it calls, where a run would take any beside it. */
async function pinAsTested({ catalog, formats }: Deps, path: string, options: TestOptions): Promise<PinnedProgram> {
  const program = requireValid(await checkProgram(await catalog.read(path)));
  const frozen = await freeze({ program, locate: catalog.locate });
  const snapshot = await buildSnapshot(formats, frozen.snapshot, options);
  return { ...frozen, snapshot, description: program.description };
}

async function runTrial(
  { db, runs, files }: Deps,
  pinned: PinnedProgram,
  recording: Recording,
  { workdir, ...build }: UpdateOptions & { workdir: string },
): Promise<Run> {
  const stored = new Set<string>();
  const { input, calls } = await withFileValues(recording, async (file) =>
    stored.add((await files.receive(file)).$file),
  );
  const past = recordedPast(calls, inputDigestOf, Date.now()).map(({ recorded: _, ...call }) => call);
  // The recorded run was allowed to read from the network, and a trial can do no more than read.
  const allow = past.some(({ tool = '' }) => toolDeclaration(tool)?.ability === 'network') ? ['network' as const] : [];
  const request = { program: { name: pinned.snapshot.name }, input, workdir, allow };
  const given = filesIn(past.map(({ result }) => result ?? null)).filter((file) => stored.has(file.$file));
  const onInsert = (runId: string): void => giveToRun(db, runId, given);
  const { id } = await runs.startWith(request, { pinned, past, trial: true, build, onInsert });
  const cancel = (): void => void runs.cancel({ id }).catch(() => {});
  build.signal?.addEventListener('abort', cancel);
  if (build.signal?.aborted) cancel();
  const trial = await runs.settled(id).finally(() => build.signal?.removeEventListener('abort', cancel));
  build.signal?.throwIfAborted();
  return trial;
}

/** How the call at which a trial stopped differs from the one like it that was recorded. */
async function whatStopped({ db }: Deps, trial: Run, { calls }: Recording): Promise<string> {
  const made = pastOf(db, trial.id);
  const stopped = made.find(({ result }) => result && 'error' in result && result.error.code === 'trial_stopped');
  if (!stopped) return '';
  const matcher = createMatcher(recordedPast(calls, inputDigestOf, 0));
  for (const call of made) matcher.take(call);
  const { summary, patch } = await unrecordedCall(stopped, matcher.left() as RecordedPast);
  return `${summary}\n${patch}`;
}

/** A failure that the test did not already expect is more likely a bug than the new behaviour. */
function refuseFailure({ id, status, error }: Run, { ending }: Recording): void {
  if (status === 'completed' || (status === 'failed' && 'failure' in ending && ending.failure.code === error?.code))
    return;
  const cause = error ? `failed: ${error.message}` : `is ${status}.`;
  throw new Failure(error?.code ?? 'trial_stopped', `The trial, run ${id}, ${cause}`);
}

/** A program may go on when its model cannot be reached. That is not what it is meant to do. */
function refuseModelFault(now: Recording, before: Recording): void {
  const faultsIn = ({ calls }: Recording): Failure[] =>
    allCalls(calls).flatMap(({ tool, error }) => (tool === 'model_request' && error ? Failure.from(error) : []));
  const expected = new Set(faultsIn(before).map(({ code }) => code));
  const fault = faultsIn(now).find((each) => !expected.has(each.code) && !overflowOf(each));
  if (fault) throw fault;
}
