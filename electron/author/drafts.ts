import type { GateEvent, GateResult, Proposal } from '#shared/contract/authoring';
import { Failure } from '#shared/failure';
import { encodeText } from '#shared/text';
import type { ProgramDraft, PublishedSource } from '#shared/tools/catalog-calls';
import { contentDigest } from '../base/digest';
import type { Catalog } from '../catalog';
import { isUnpublished, type Publication, publicationsOf } from '../catalog/published/publications';
import { checkProgram, diagnosticLine, requireValid } from '../catalog/reading/check';
import { fileText } from '../catalog/reading/file-text';
import type { Draft } from '../catalog/reading/read';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Authoring } from '../publish';
import { listedRevisions } from '../publish/history';
import { loadSnapshot } from '../store/snapshots';

export type DraftDeps = Pick<Foundation, 'db'> & { formats: Formats; catalog: Catalog; authoring: Authoring };

/** The latest revision, unless a commit is given. */
function requirePublished({ db }: DraftDeps, name: string, commit?: string): Publication {
  const publication = listedRevisions(db, name).find((each) => commit === undefined || each.commit === commit);
  if (publication) return publication;
  throw new Failure('not_published', `${name} is not published, so it has no revision to change. Publish it first.`);
}

export function sourceOf(deps: DraftDeps, name: string): PublishedSource {
  const { snapshot, commit } = requirePublished(deps, name);
  const { format, source } = loadSnapshot(deps.db, snapshot);
  const texts = [...source.files].map(([path, bytes]) => [path, fileText(bytes)]).filter(([, text]) => text !== null);
  return { format, revision: commit, files: Object.fromEntries(texts) };
}

function baseFiles(deps: DraftDeps, { name, base }: ProgramDraft): ReadonlyMap<string, Uint8Array> {
  return base ? loadSnapshot(deps.db, requirePublished(deps, name, base).snapshot).source.files : new Map();
}

function assemble(deps: DraftDeps, draft: ProgramDraft): Draft {
  const files = new Map(baseFiles(deps, draft));
  for (const [path, text] of Object.entries(draft.files)) {
    if (text === null) files.delete(path);
    else files.set(path, encodeText(text));
  }
  return { format: deps.formats.get(draft.format), source: { entry: draft.name, files } };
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
  const { digest, report } = requireValid(await checkProgram(assemble(deps, draft)));
  if (draft.base && digest === requirePublished(deps, draft.name, draft.base).digest) {
    throw new Failure(
      'unchanged',
      `The draft is the same as ${draft.name} is now. Make the change that was asked for.`,
    );
  }
  return report.diagnostics.map(diagnosticLine);
}

/** Returns the tests' output. */
export async function testDraft(deps: DraftDeps, draft: ProgramDraft, signal: AbortSignal): Promise<string> {
  return (await outcomeOf(deps.authoring.gate.test(assemble(deps, draft), signal))).test?.output ?? '';
}

/** Returns the commit. It is safe to repeat: after a crash, a run finds what it had published, and adds nothing. */
export async function publishDraft(
  deps: DraftDeps,
  { message, ...draft }: ProgramDraft & { message?: string },
  { runId, signal }: { runId: string; signal: AbortSignal },
): Promise<string | undefined> {
  const assembled = assemble(deps, draft);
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

export const proposeDraft = (deps: DraftDeps, draft: ProgramDraft): Promise<Proposal> =>
  deps.authoring.gate.propose(assemble(deps, draft));

async function outcomeOf(events: AsyncGenerator<GateEvent, void>): Promise<GateResult> {
  for await (const event of events) if (event.kind === 'done') return event;
  throw new Error('The gate ended without a result.');
}
