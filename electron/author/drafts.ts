import type { GateEvent, GateResult, Proposal } from '#shared/contract/authoring';
import type { RecordingFailure } from '#shared/contract/recordings';
import { Failure, isFailure } from '#shared/failure';
import type { ProgramSource } from '#shared/formats/format';
import { isJsonObject } from '#shared/json';
import { isRecording } from '#shared/recordings/names';
import { encodeText } from '#shared/text';
import type { ProgramDraft, PublishedSource } from '#shared/tools/catalog-calls';
import { contentDigest } from '../base/digest';
import type { Catalog } from '../catalog';
import { isUnpublished, type Publication, publicationsOf } from '../catalog/published/publications';
import { authoredPart, checkProgram, diagnosticLine, requireValid } from '../catalog/reading/check';
import { fileText } from '../catalog/reading/file-text';
import { gatherFrom } from '../catalog/reading/gather';
import { importRules, mainFile } from '../catalog/reading/list-files';
import type { Draft } from '../catalog/reading/read';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Authoring } from '../publish';
import { writtenOutput } from '../publish/all-tests';
import { listedRevisions } from '../publish/history';
import { loadSnapshot } from '../store/snapshots';

export type DraftDeps = Pick<Foundation, 'db'> & { formats: Formats; catalog: Catalog; authoring: Authoring };

/** The latest revision, unless a commit is given. */
function requirePublished({ db }: DraftDeps, name: string, commit?: string): Publication {
  const publication = listedRevisions(db, name).find((each) => commit === undefined || each.commit === commit);
  if (publication) return publication;
  throw new Failure('not_published', `${name} is not published, so it has no revision to change. Publish it first.`);
}

/** What its author wrote, without what was built from that. */
function publishedDraft({ db, formats }: DraftDeps, { snapshot: id }: Publication): Draft {
  const snapshot = loadSnapshot(db, id);
  const format = formats.get(snapshot.format);
  return { format, source: authoredPart({ format, source: snapshot.source }) };
}

export function sourceOf(deps: DraftDeps, name: string): PublishedSource {
  const publication = requirePublished(deps, name);
  const { format, source } = publishedDraft(deps, publication);
  // A recording holds a person's data, which is not for the model to read.
  const texts = [...source.files]
    .filter(([path]) => !isRecording(path))
    .filter(([path]) => !importRules(format.layout)?.isLock(path))
    .map(([path, bytes]) => [path, fileText(bytes)])
    .filter(([, text]) => text !== null);
  return { format: format.id, revision: publication.commit, files: Object.fromEntries(texts) };
}

/** A new program lies where the format's template would. One that holds what it imports holds nothing else. */
async function assemble(deps: DraftDeps, { name, base, ...draft }: ProgramDraft): Promise<Draft> {
  const format = deps.formats.get(draft.format);
  const start: ProgramSource = base
    ? publishedDraft(deps, requirePublished(deps, name, base)).source
    : { entry: format.template(name).entry, files: new Map() };
  const files = new Map(start.files);
  for (const [path, text] of Object.entries(draft.files)) {
    if (text === null) files.delete(path);
    else files.set(path, encodeText(text));
  }
  const [{ layout }, source] = [format, { ...start, files }];
  return layout.kind === 'file' && layout.imports
    ? { format, ...(await gatherFrom(layout, source)) }
    : { format, source };
}

/** The gate knows only what is published, and a new program must not hide a starter or a checkout's either. */
async function refuseTakenName({ db, catalog }: DraftDeps, { name, base }: ProgramDraft): Promise<void> {
  if (base) return;
  if (!isUnpublished(db, name) && !(await catalog.settled()).entries.some(({ facts }) => facts.name === name)) return;
  throw new Failure('name_taken', `There is already a program named ${name}. Choose another name.`);
}

/** Returns the warnings. */
export async function validateDraft(deps: DraftDeps, draft: ProgramDraft): Promise<string[]> {
  await refuseTakenName(deps, draft);
  const assembled = await assemble(deps, draft);
  const { format, source } = assembled;
  const main = mainFile(format.layout, source.entry);
  if (!source.files.has(main) && !assembled.problems?.length) {
    throw new Failure('invalid', `The draft has no ${main}, which is the main file of a program named ${draft.name}.`);
  }
  const { digest, report } = requireValid(await checkProgram(assembled));
  if (draft.base && digest === requirePublished(deps, draft.name, draft.base).digest) {
    throw new Failure(
      'unchanged',
      `The draft is the same as ${draft.name} is now. Make the change that was asked for.`,
    );
  }
  const strays = Object.keys(draft.files).filter((path) => draft.files[path] !== null && !source.files.has(path));
  return [
    ...report.diagnostics.map(diagnosticLine),
    ...strays.map((path) => `${path} is left out, since neither the program nor its tests import it.`),
  ];
}

/** Returns the tests' output. */
export async function testDraft(deps: DraftDeps, draft: ProgramDraft, signal: AbortSignal): Promise<string> {
  const testing = deps.authoring.gate.test(await assemble(deps, draft), { signal });
  return (await outcomeOf(testing).catch(withoutRecordedData)).test?.output ?? '';
}

/** The diff of a recorded test holds a person's data, and the model cannot record it again. */
function withoutRecordedData(error: unknown): never {
  if (!isFailure(error, 'tests_failed') || !isJsonObject(error.data)) throw error;
  const lines = (error.data.recordings as RecordingFailure[]).map(({ file, summary }) => `✗ ${file}: ${summary}`);
  const remedy =
    'Each of these files is a saved run, which must replay as it did. Remove one only if the task asks for that change.';
  const trace = [writtenOutput(error.trace ?? ''), ...lines, remedy].filter(Boolean).join('\n');
  throw new Failure(error.code, error.message, { trace });
}

/** Returns the commit. It is safe to repeat: after a crash, a run finds what it had published, and adds nothing. */
export async function publishDraft(
  deps: DraftDeps,
  { message, ...draft }: ProgramDraft & { message?: string },
  { runId, signal }: { runId: string; signal: AbortSignal },
): Promise<string | undefined> {
  const assembled = await assemble(deps, draft);
  const provenance = `written by the author agent in run ${runId}`;
  const digest = contentDigest(assembled.source);
  // This finishes a publication that was killed halfway.
  await deps.catalog.settled();
  const [latest] = publicationsOf(deps.db, draft.name);
  if (latest?.provenance === provenance && latest.authoredDigest === digest) return latest.commit;
  await refuseTakenName(deps, draft);
  const terms = { replace: draft.base !== undefined, expectedRevision: draft.base, message, provenance };
  return (await outcomeOf(deps.authoring.gate.publish(assembled, terms, signal))).revision;
}

export const proposeDraft = async (deps: DraftDeps, draft: ProgramDraft): Promise<Proposal> =>
  deps.authoring.gate.propose(await assemble(deps, draft));

async function outcomeOf(events: AsyncGenerator<GateEvent, void>): Promise<GateResult> {
  for await (const event of events) if (event.kind === 'done') return event;
  throw new Error('The gate ended without a result.');
}
