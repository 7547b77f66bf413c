import { isDeepStrictEqual } from 'node:util';
import type { GateEvent, GateResult, Proposal, PublishWarning } from '#shared/contract/authoring';
import { asGained } from '#shared/contract/catalog';
import { Failure } from '#shared/failure';
import type { BuildOptions, Snapshot, TestReport } from '#shared/formats/format';
import { accessBeyond, needsIn } from '#shared/needs';
import type { Catalog } from '../catalog';
import { buildSnapshot } from '../catalog/pinning/build';
import { type Frozen, flatPins, freeze, pinOf } from '../catalog/pinning/freeze';
import type { Release } from '../catalog/published/commit';
import { type Publication, publicationsOf } from '../catalog/published/publications';
import { checkProgram, requireValid, type ValidProgram } from '../catalog/reading/check';
import { factsOf } from '../catalog/reading/facts';
import { gatherFrom } from '../catalog/reading/gather';
import { belongsTo } from '../catalog/reading/list-files';
import type { Draft } from '../catalog/reading/read';
import { changeCatalog, saveTested } from '../catalog/records';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import { loadSnapshot } from '../store/snapshots';
import { runAllTests } from './all-tests';
import { changesBetween } from './changes';
import type { Terms } from './destination';
import { listedRevisions, publishedHead } from './history';
import { saveOrigin } from './origin';
import { withOutput } from './output';
import type { RecordedTests } from './recorded-tests';
import { idleTestsWarning, publishWarnings } from './warnings';

export interface PublishOptions extends Terms {
  /** The real path that the draft was read from. */
  workingCopy?: string;
  /** Where a draft with no path came from, in words. */
  provenance?: string;
  /** The commit's subject. */
  message?: string;
  /** Refuse unless the draft has this content digest. */
  expectedDigest?: string;
  /** An earlier snapshot of the same files. What was built for it is used again. */
  built?: Snapshot;
  /** Hears the warnings before the tests begin, and may throw to stop there. */
  onWarnings?(warnings: PublishWarning[]): Promise<void>;
}

/** The one way into the catalog, for files on disk and for sources in memory alike. */
export interface Gate {
  test(draft: Draft, options?: Omit<BuildOptions, 'onOutput'>): AsyncGenerator<GateEvent, void>;
  /** Changes nothing, and runs no tests. */
  propose(draft: Draft, workingCopy?: string): Promise<Proposal>;
  publish(draft: Draft, options: PublishOptions, signal?: AbortSignal): AsyncGenerator<GateEvent, void>;
}

/** The bytes that are tested and committed: the author's, with only the pins written in. Its snapshot is built last. */
interface Prepared extends Frozen {
  authored: ValidProgram;
  pinned: ValidProgram;
}

type Deps = Foundation & { catalog: Catalog; formats: Formats; recorded: Pick<RecordedTests, 'test'> };

export function createGate(deps: Deps): Gate {
  return {
    async *test(draft, { signal, upgrade } = {}) {
      yield { kind: 'stage', stage: 'validate' };
      const authored = requireTests(await validateDraft(draft));
      const prepared = yield* build(deps, await prepare(deps, authored), signal, upgrade);
      const test = yield* runTests(deps, prepared, signal);
      yield resultOf(prepared, test);
    },

    async propose(draft, workingCopy) {
      const prepared = await prepare(deps, await validateDraft(draft));
      const { authored, pinned } = prepared;
      const { name } = authored.description;
      const [replaced] = listedRevisions(deps.db, name);
      const before = replaced ? loadSnapshot(deps.db, replaced.snapshot).source.files : new Map();
      const gain = accessBeyond(prepared, replaced);
      return {
        name,
        digest: authored.digest,
        replaces: replaced?.commit,
        head: await publishedHead(deps.home, name),
        changes: await changesBetween(before, pinned.source.files, pinned.format.layout),
        ...needsIn(prepared),
        gained: [],
        ...asGained(gain),
        warnings: await publishWarnings(deps, authored, { workingCopy, replaced }),
      };
    },

    async *publish(draft, options, signal) {
      yield { kind: 'stage', stage: 'validate' };
      const authored = await validateDraft(draft);
      const { withPublishLock } = await import('../catalog/published/commit');
      const { inspectDestination } = await import('./destination');
      const { workingCopy, onWarnings, expectedDigest = authored.digest } = options;
      const { head, current } = await withPublishLock(deps, () => inspectDestination(deps, authored, options), signal);
      if (expectedDigest !== authored.digest) {
        throw new Failure('changed_on_disk', 'The files have changed since you looked at them. Nothing was published.');
      }
      const unbuilt = await prepare(deps, authored, options.built);
      await onWarnings?.(await publishWarnings(deps, authored, { workingCopy, replaced: current }));
      const isUntested = options.register && !authored.description.hasTests;
      if (!isUntested) requireTests(authored);
      const prepared = yield* build(deps, unbuilt, signal);
      const test = isUntested ? undefined : yield* runTests(deps, prepared, signal);

      yield { kind: 'stage', stage: 'commit' };
      signal?.throwIfAborted();
      // A replacement replaces what was there when it began, and never a rival that finished first.
      const terms = { ...options, expectedRevision: options.replace ? head : options.expectedRevision };
      const { commit } = await withPublishLock(deps, () => commitPrepared(deps, prepared, terms, test), signal);
      if (workingCopy) saveOrigin(deps.db, workingCopy, commit);
      yield { ...resultOf(prepared, test), revision: commit };
    },
  };
}

function resultOf({ authored, connections, packages }: Prepared, test: GateResult['test']): GateResult {
  const { report, digest, description } = authored;
  const warnings = test && !test.ranProgram ? [idleTestsWarning(description.name)] : [];
  return { kind: 'done', validation: report, digest, test, connections, packages, warnings };
}

/** A source in memory may hold files that reading from disk would have left out. */
async function validateDraft(draft: Draft): Promise<ValidProgram> {
  const {
    format: { layout },
    source,
    problems,
  } = draft;
  if (layout.kind === 'file' && layout.imports) {
    return requireValid(
      await checkProgram(problems?.length ? draft : { ...draft, ...(await gatherFrom(layout, source)) }),
    );
  }
  const kept = [...source.files].filter(([path]) => belongsTo(layout, source.entry, path));
  return requireValid(await checkProgram({ ...draft, source: { ...source, files: new Map(kept) } }));
}

function requireTests(program: ValidProgram): ValidProgram {
  const { name, hasTests } = program.description;
  if (hasTests) return program;
  throw new Failure(
    'no_tests',
    `${name} has no tests. Save a run as one, write some beside it, or register it untested from the command line.`,
  );
}

async function prepare({ catalog }: Deps, authored: ValidProgram, earlier?: Snapshot): Promise<Prepared> {
  const { format, source } = authored;
  const { snapshot, ...needs } = await freeze({ program: authored, locate: catalog.locate });
  const withPins = format.pin?.(source, flatPins(snapshot)) ?? source;
  const pinned = isDeepStrictEqual(withPins, source)
    ? authored
    : requireValid(await checkProgram({ format, source: withPins }));
  const { digest } = pinned;
  const kept = earlier?.built && earlier.digest === digest && { source: earlier.source, built: earlier.built };
  return { authored, pinned, ...needs, snapshot: { ...snapshot, source: pinned.source, digest, ...kept } };
}

async function* build(
  { formats }: Deps,
  prepared: Prepared,
  signal?: AbortSignal,
  upgrade?: boolean,
): AsyncGenerator<GateEvent, Prepared> {
  const work = (options: BuildOptions): Promise<Snapshot> =>
    buildSnapshot(formats, prepared.snapshot, { ...options, upgrade });
  const snapshot = yield* withOutput(work, signal);
  return { ...prepared, snapshot };
}

async function* runTests(
  deps: Deps,
  { authored, pinned, snapshot }: Prepared,
  signal?: AbortSignal,
): AsyncGenerator<GateEvent, Omit<TestReport, 'passed'>> {
  yield { kind: 'stage', stage: 'test' };
  const { passed, recordings, ...report } = yield* withOutput(
    (options) => runAllTests(deps.recorded, pinned, snapshot, options),
    signal,
  );
  signal?.throwIfAborted();
  changeCatalog(deps, () => {
    for (const { digest } of [authored, pinned]) saveTested(deps.db, digest, passed && report.ranProgram);
  });
  if (passed) return report;
  const found = { trace: report.output, ...(recordings.length > 0 && { data: { recordings } }) };
  throw new Failure('tests_failed', `The tests of ${pinned.description.name} failed.`, found);
}

async function commitPrepared(
  deps: Deps,
  prepared: Prepared,
  options: PublishOptions,
  test: GateResult['test'],
): Promise<Publication> {
  const { authorizePublication, commitRelease } = await import('../catalog/published/commit');
  const { inspectDestination } = await import('./destination');
  const { head, current, registered } = await inspectDestination(deps, prepared.authored, options);
  const { snapshot } = prepared;
  const release = releaseOf(prepared, options, test);
  const isUnchanged =
    current !== undefined &&
    current.commit === head &&
    current.digest === release.digest &&
    current.tested === release.tested &&
    // Another version of Repertoire may bundle the same files differently, and it is this bundle that was tested.
    (!snapshot.built || snapshot.built === loadSnapshot(deps.db, current.snapshot).built) &&
    isDeepStrictEqual(current.connections, release.connections) &&
    isDeepStrictEqual(current.pins, release.pins);
  const existing = registered ?? (isUnchanged ? current : undefined);
  if (!existing) return commitRelease(deps, release, snapshot, options.workingCopy);
  const [latest = existing] = publicationsOf(deps.db, snapshot.name);
  changeCatalog(deps, () => authorizePublication(deps, latest, options.workingCopy));
  return existing;
}

function releaseOf(
  { authored, pinned, snapshot, ...needs }: Prepared,
  options: PublishOptions,
  test: GateResult['test'],
): Release {
  const { name, version } = pinned.description;
  return {
    version,
    digest: pinned.digest,
    authoredDigest: authored.digest,
    contentHash: authored.report.digest,
    facts: factsOf(pinned),
    ...needs,
    tested: test?.ranProgram ?? false,
    pins: Object.fromEntries([...snapshot.dependencies].map(([reference, pin]) => [reference, pinOf(pin)])),
    message: options.message ?? [test ? 'Publish' : 'Register', name, version ?? []].flat().join(' '),
    provenance: options.provenance ?? options.workingCopy ?? 'generated',
  };
}
