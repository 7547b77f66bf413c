// Where a run's recording goes, and what a person should know of it.
import { existsSync, readFileSync } from 'node:fs';
import type { RecordingPreview, RecordingRequest } from '#shared/contract/recordings';
import type { Run } from '#shared/contract/runs';
import { digestOf } from '#shared/digest';
import { Failure } from '#shared/failure';
import type { Json } from '#shared/json';
import { recordingFile, recordingsIn, testNameOf } from '#shared/recordings/names';
import { isRecordedFile, type RecordedFile, recordedFilesIn, valuesOf } from '#shared/recordings/recording';
import { encodeText } from '#shared/text';
import { checkProgram } from '../catalog/reading/check';
import { factsOf } from '../catalog/reading/facts';
import { fileText } from '../catalog/reading/file-text';
import { limitRefusal } from '../catalog/reading/list-files';
import type { LocatedDraft } from '../catalog/reading/read';
import { editableLocation, fileOf, saveFile } from '../publish/location';
import { standingGrants } from '../runs/store/grants';
import type { Deps } from './deps';
import { isNameOnly } from './file-contents';
import { ownDigest } from './made-with';
import { type Recorded, record, requireEnded, snapshotOf } from './record';
import { HIDDEN } from './secrets';
import { workingCopyOf } from './working-copy';

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]{0,49}$/u;
const NAME_WORDS = 4;
const NAME_CHARACTERS = 32;

export async function preview(deps: Deps, request: RecordingRequest, signal?: AbortSignal): Promise<RecordingPreview> {
  if (request.name !== undefined && !NAME.test(request.name)) {
    throw new Failure('bad_name', `"${request.name}" cannot name a test. Use up to 50 letters, digits, "-" and "_".`);
  }
  const run = await deps.runs.show({ id: request.id });
  requireEnded(run);
  const location = request.path === undefined ? await workingCopyOf(deps, run) : editableLocation(deps, request.path);
  const draft = await deps.catalog.read(location.path);
  const { name: program } = factsOf(await checkProgram(draft, { errorsOnly: true }));
  if (program !== run.program) {
    throw new Failure(
      'other_program',
      `Run ${run.id} is of ${run.program}, and ${draft.path} is ${program}. Name a working copy of ${run.program}.`,
    );
  }

  const recorded = await record(deps, run, signal);
  const { text } = recorded;
  const name = nameFor(draft, recorded, request);
  const file = recordingFile(location.layout, draft.source.entry, name);
  refuseOversize(draft, file, text);
  const path = fileOf(location, file);
  const warnings = warningsFor(deps, run, draft, recorded);
  return { program: draft.path, name, file, path, text, digest: digestOf([path, text]), warnings };
}

export async function save(
  deps: Deps,
  request: RecordingRequest & { digest?: string },
  signal?: AbortSignal,
): Promise<Omit<RecordingPreview, 'text'>> {
  const { text, ...saved } = await preview(deps, request, signal);
  // Another may have been saved under its name while the run was replayed.
  const isTaken = !request.replace && existsSync(saved.path) && !isSameText(readFileSync(saved.path), text);
  if (isTaken || (request.digest ?? saved.digest) !== saved.digest) {
    throw new Failure(
      'changed_on_disk',
      'The test would no longer be saved as it was shown. Nothing was saved. Look again.',
    );
  }
  await saveFile(saved.path, encodeText(text));
  deps.events.changed('workspaces');
  return saved;
}

const isSameText = (bytes: Uint8Array, text: string): boolean => fileText(bytes)?.replaceAll('\r\n', '\n') === text;

function wordsIn(value: Json): string[] {
  if (isRecordedFile(value)) return wordsIn(value.$file.replace(/\.\w+$/, ''));
  if (typeof value === 'object') return Object.values(value ?? {}).flatMap(wordsIn);
  return (
    String(value)
      .slice(0, 200)
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? []
  );
}

/** Saving a run twice gives one file, and no other is written over unasked. */
function nameFor({ format, source }: LocatedDraft, { text, recording }: Recorded, request: RecordingRequest): string {
  const files = recordingsIn(format.layout, source);
  const isSame = (file: string): boolean => isSameText(source.files.get(file) ?? new Uint8Array(), text);
  // Names that differ only in case are one file on most disks.
  const fileNamed = (name: string): string | undefined =>
    files.find((file) => testNameOf(file).toLowerCase() === name.toLowerCase());

  if (request.name !== undefined) {
    const taken = fileNamed(request.name);
    if (!taken || request.replace || isSame(taken)) return taken ? testNameOf(taken) : request.name;
    throw new Failure('exists', `${taken} is another test. Choose another name, or replace it.`);
  }
  const same = files.find(isSame);
  if (same) return testNameOf(same);
  const words = wordsIn(recording.input).slice(0, NAME_WORDS).join('-');
  const base = [...words].slice(0, NAME_CHARACTERS).join('').replace(/-$/, '') || 'run';
  const first = fileNamed(base);
  if (first && request.replace) return testNameOf(first);
  let name = base;
  for (let number = 2; fileNamed(name); number++) name = `${base}-${number}`;
  return name;
}

/** A program past its limits could no longer run. */
function refuseOversize({ source }: LocatedDraft, file: string, text: string): void {
  const files = [...new Map(source.files).set(file, encodeText(text)).values()];
  const refusal = limitRefusal(
    file,
    files.length,
    files.reduce((sum, { length }) => sum + length, 0),
  );
  if (refusal) throw new Failure('not_recordable', `With this test: ${refusal.message}`);
}

function warningsFor(deps: Deps, run: Run, draft: LocatedDraft, { text, recording }: Recorded): string[] {
  const files = recordedFilesIn(valuesOf(recording));
  const namesOf = (some: RecordedFile[]): string => [...new Set(some.map(({ $file }) => $file))].join(', ');
  const [binary, unsteady] = [namesOf(files.filter(({ base64 }) => base64)), namesOf(files.filter(isNameOnly))];
  const digests = [snapshotOf(deps, run), { ...draft, format: draft.format.id }].map((each) =>
    ownDigest(deps.formats, each),
  );
  return [
    run.status === 'failed' && 'The run failed, so the test passes only while the program fails in the same way.',
    digests[0] !== digests[1] && 'The program has changed since this run, so the test may fail on it.',
    standingGrants(deps.db).some(({ program }) => program === run.program) &&
      'A test is part of its program, so with it the program asks again for what you had always allowed.',
    text.includes(HIDDEN) && `What looked like a key or a token was replaced with ${HIDDEN}.`,
    binary !== '' && `It holds all of ${binary}, which could not be searched for secrets.`,
    unsteady !== '' && `The bytes of ${unsteady} differ from run to run, so only the name and type are compared.`,
  ].filter((warning) => warning !== false);
}
