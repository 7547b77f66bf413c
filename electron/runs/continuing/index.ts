import { existsSync } from 'node:fs';
import type { ContinueRequest, continuing } from '#shared/contract/continuing';
import type { Service } from '#shared/contract/procedure';
import type { Run, StartRequest } from '#shared/contract/runs';
import { Failure, isFailure } from '#shared/failure';
import type { RunFiles } from '#shared/files';
import type { Programs } from '#shared/formats/loaded';
import { codeDigest } from '#shared/formats/snapshot';
import { createMemoryFiles } from '#shared/memory-files';
import type { Past } from '#shared/reuse/past';
import type { Catalog } from '../../catalog';
import { looksLikeCommit } from '../../catalog/published/publications';
import { parseReference } from '../../catalog/reference';
import type { ChangeLog } from '../../changes';
import type { Files } from '../../files';
import { isStored } from '../../files/holds';
import type { Foundation } from '../../foundation';
import { loadSnapshot } from '../../store/snapshots';
import type { Tools } from '../../tools';
import type { Runs, StartOptions } from '..';
import { rootIdOf } from '../core/records';
import { familyOf, sourceOf } from '../store/families';
import { latestRootRun } from '../store/listing';
import { type RunToStore, readRun, readTerms, readValues, type StoredRun } from '../store/runs';
import { toSummary } from '../views/reading';
import { familyPast } from './family-past';
import { forecast } from './plan';
import { withoutRemoteReads, withoutStaleReads } from './stale-reads';
import { requireContinuable, succeed } from './standing';

type Options = Pick<StartOptions, 'onWarning' | 'build'>;

export interface Continuing extends Service<typeof continuing> {
  planWith(request: ContinueRequest, options: Options): ReturnType<Continuing['plan']>;
  startWith(request: ContinueRequest, options: Options): Promise<Run>;
}

type Deps = Foundation & {
  runs: Runs;
  catalog: Catalog;
  tools: Tools;
  files: Files;
  programs: Programs;
  changeLog: ChangeLog;
};

/** A continuation that has passed every check. `next` is the run that it would store. */
type Prepared = { old: StoredRun; request: StartRequest; options: StartOptions; next: RunToStore };

export function createContinuing(deps: Deps): Continuing {
  const { db, runs, events } = deps;
  const rootOf = (id: string): StoredRun => readRun(db, rootIdOf(readRun(db, id)));
  const signalOf = ({ build }: Options): AbortSignal => build?.signal ?? new AbortController().signal;

  /** A commit never changes, so the current code of `NAME@COMMIT` is that of `NAME`. */
  function currentProgram(run: StoredRun): StartRequest['program'] {
    const source = sourceOf(db, run.id) ?? { name: run.program };
    if ('path' in source) return source;
    const { name, selector } = parseReference(source.name);
    return selector !== undefined && looksLikeCommit(selector) ? { ...source, name } : source;
  }

  function explain(error: unknown, old: StoredRun, given: ContinueRequest): never {
    if (isFailure(error, 'not_found') && !given.program)
      throw new Failure(error.code, `${error.message} Name the program, or its path, to continue run ${old.id} with.`);
    const { workdir } = readTerms(db, old.id);
    if (isFailure(error, 'bad_workdir') && !old.remote && !existsSync(workdir))
      throw new Failure(error.code, `${workdir} has been moved or deleted. To continue, put it back there.`);
    throw error;
  }

  async function prepare(given: ContinueRequest, more: Options): Promise<Prepared> {
    const { id } = rootOf(given.id);
    if (given.fromStep !== undefined && id !== given.id)
      throw new Failure('child_run', `Run ${given.id} is a step of run ${id}. Choose a step of that run.`);
    // Showing a run brings its mirror up to date, and finds out whether its owner has died.
    for (const member of familyOf(db, id)) if (member.finishedAt === undefined) await runs.show(member);
    requireContinuable(db, id);
    const old = readRun(db, id);
    const { terms, input } = readValues(db, id);
    const request: StartRequest = {
      program: given.program ?? currentProgram(old),
      input: given.input === undefined ? input : given.input,
      workdir: terms.workdir,
      allow: given.allow,
      useDefaultModel: given.useDefaultModel ?? terms.useDefaultModel,
      unconfined: given.unconfined,
    };
    const options: StartOptions = { ...more, engine: old.remote?.server ?? 'local', profiles: terms };
    const { pinned, run: next } = await runs.describe(request, options).catch((error) => explain(error, old, given));
    return { old, request, options: { ...options, pinned, onWarning: undefined }, next };
  }

  async function pastFor({ old, next: { terms }, options }: Prepared, family: StoredRun[], fromStep?: number) {
    await deps.changeLog.settle();
    const checkReads = async (pasts: Past[]): Promise<Past[]> =>
      old.remote
        ? pasts.map((past) => withoutRemoteReads(past, terms.workdir))
        : withoutStaleReads(deps, pasts, terms, signalOf(options));
    return familyPast(db, { run: old, family, fromStep, checkReads });
  }

  /** A rehearsal reads the files of the earlier runs, and keeps its own in memory. */
  function filesFor(family: StoredRun[]): RunFiles {
    const own = createMemoryFiles();
    return {
      keep: own.keep,
      open(file, start) {
        const holder = family.find(({ id }) => isStored(db, file, id));
        return (holder ? deps.files.ofRun(holder.id) : own).open(file, start);
      },
    };
  }

  const planWith: Continuing['planWith'] = async (given, more) => {
    const prepared = await prepare(given, more);
    const { old, request, next } = prepared;
    const family = requireContinuable(db, old.id);
    const { past, warning } = await pastFor(prepared, family, given.fromStep);
    const { name, digest, revision } = next.snapshot;
    const changed = codeDigest(next.snapshot) !== codeDigest(loadSnapshot(db, old.snapshotId));
    const had = readTerms(db, old.id).ceiling;
    return {
      program: { name, digest, revision, changed, ...('path' in request.program && request.program) },
      abilities: next.terms.ceiling,
      addedAbilities: next.terms.ceiling.filter((ability) => !had.includes(ability)),
      warning,
      runs: [...new Set([old, ...family.toReversed()].map(({ id }) => id))],
      ...(await forecast(deps, next, { past, files: filesFor(family), signal: signalOf(more) })),
    };
  };

  const startWith: Continuing['startWith'] = async (given, more) => {
    const prepared = await prepare(given, more);
    const { old, request, options } = prepared;
    // Only its workflow can end a run that lives on Temporal.
    if (old.remote && old.finishedAt === undefined) await runs.settled((await runs.cancel(old)).id);
    const family = requireContinuable(db, old.id);
    const { past, warning } = await pastFor(prepared, family, given.fromStep);
    if (warning) more.onWarning?.(warning);
    const onInsert = (newId: string): void => succeed(db, old.id, family, newId);
    const run = await runs.startWith(request, { ...options, past, continues: old.id, onInsert });
    events.changed('runs', old.id);
    return run;
  };

  return {
    planWith,
    startWith,
    plan: (request, signal) => planWith(request, { build: { signal } }),
    start: (request, signal) => startWith(request, { build: { signal } }),
    source: async ({ id }) => ({ program: currentProgram(rootOf(id)) }),
    async continuations({ id }) {
      const { position } = readRun(db, id);
      const later = familyOf(db, id).filter((member) => member.position > position && member.continues);
      return later.map((member) => toSummary(db, member));
    },
    async latest({ program }) {
      const run = latestRootRun(db, program);
      if (!run) return null;
      const { input, terms } = readValues(db, run.id);
      return { id: run.id, input, workdir: terms.workdir };
    },
  };
}
