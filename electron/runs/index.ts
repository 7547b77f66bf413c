import { idleGrants } from '#shared/abilities';
import type { Service } from '#shared/contract/procedure';
import type { Run, runs, StartRequest, Wait } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import { needsOf } from '#shared/formats/loaded';
import type { JsonObject } from '#shared/json';
import type { Catalog } from '../catalog';
import type { ChangeLog } from '../changes';
import type { FolderWork } from '../changes/undo';
import type { Files } from '../files';
import type { Locate } from '../files/paths';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Models } from '../models';
import { loadSnapshot } from '../store/snapshots';
import type { Tools } from '../tools';
import type { BuiltIn } from './built-in';
import { createKeepers, type TriggerGrants } from './keepers';
import { createKeptPrograms, type KeptPrograms } from './launcher';
import { createScheduler, type Scheduler } from './local/scheduler';
import { settled } from './local/settled';
import { wakeOnSignIn } from './local/sign-ins';
import { pinProfiles } from './profiles';
import { createPrograms } from './programs';
import { type Answer, createReplies } from './replies';
import { insertRerun, repeatedEffects } from './rerun';
import { expectedSignals } from './signals';
import { createStarter, type Starter, type StartOptions } from './start';
import { removeRuns } from './store/deleting';
import { deleteGrant, standingGrants } from './store/grants';
import { reopen, stoppedAtLimit } from './store/reopening';
import { readRun, readValues, type StoredRun } from './store/runs';
import { notingLapses } from './store/sign-ins';
import { waitsUnder } from './store/waits';
import { createRemote, type Remote } from './temporal/remote';
import { createTrialFolders } from './trial-folders';
import { artifactPath, isDocument } from './views/artifacts';
import { withCommandFiles } from './views/command-files';
import { exportRun, exportText } from './views/export';
import { exportFolder } from './views/export-folder';
import { folderWorkOf } from './views/folder-work';
import { showingOutput } from './views/installing';
import { type RunOnDisk, withCopies } from './views/on-disk';
import {
  finishedAfter,
  inbox,
  interruptions,
  lastInput,
  listRuns,
  listSteps,
  type RunEnding,
  showGraph,
  showRun,
  showStep,
} from './views/reading';

export type { TriggerGrants } from './keepers';
export type { KeptProgram, Launcher } from './launcher';
export type { StartOptions } from './start';
export type { FileOnDisk, RunOnDisk } from './views/on-disk';

export interface Runs
  extends Service<typeof runs>,
    Pick<Starter, 'describe'>,
    KeptPrograms,
    Pick<Remote, 'syncRemote'>,
    Pick<Scheduler, 'lendRoom' | 'interrupt'> {
  startWith(request: StartRequest, options: StartOptions): Promise<Run>;
  rerunWith(request: Parameters<Runs['rerun']>[0], options: Pick<StartOptions, 'onWarning'>): Promise<Run>;
  /** Lets the answer name files by path. */
  answerWith(request: Answer, options: { locate: Locate }): Promise<Run>;
  /** Gives each of its `files` a path that can be read for as long as the run is kept. */
  onDisk(run: Run): Promise<RunOnDisk>;
  /** Writes its export, with its files, into a new folder. Gives that folder's path. */
  exportTo(id: string, folder: string): Promise<string>;
  /** Resolves when the run has ended or cannot go on by itself. It waits out timers. */
  settled(id: string): Promise<Run>;
  /** What it and its descendants wait for, as far as is known here. Cheap enough to ask often. */
  waitsOf(id: string): Wait[];
  /** Whose changes to its folder count as the run's. */
  folderWorkOf(id: string): Promise<FolderWork>;
  /** The runs that ended after `cursor`, in the order in which they did. The first cursor is 0. */
  finishedAfter(cursor: number, limit?: number): RunEnding[];
  /** Leaves the local runs that are under way interrupted. */
  close(): Promise<void>;
}

export function createRuns(
  deps: Foundation & {
    changeLog: ChangeLog;
    files: Files;
    formats: Formats;
    catalog: Catalog;
    tools: Tools;
    models: Models;
    triggerGrants: TriggerGrants;
    builtIns?: BuiltIn[];
  },
): Runs {
  const { db, events, platform } = deps;
  const programs = createPrograms(deps.formats, deps.builtIns);
  const scheduler = createScheduler({
    ...deps,
    tools: notingLapses(deps),
    programs,
    async pinFromCatalog(name) {
      const { snapshot, ...needs } = await deps.catalog.pin({ name });
      deps.catalog.requireSetUp(name, needs);
      return { snapshot, profiles: await pinProfiles(deps.tools, snapshot) };
    },
  });
  const stopWaking = wakeOnSignIn(deps, scheduler);
  const remote = createRemote(deps);
  const trialFolders = createTrialFolders(deps);
  scheduler.onRelease(trialFolders.sweep);
  const { start, describe } = createStarter({
    ...deps,
    programs,
    scheduler,
    remote,
    trialFolders,
  });
  const keepers = createKeepers(db, deps.triggerGrants);
  const replies = createReplies({ ...deps, keepers }, scheduler);

  function show(id: string): Run {
    const run = withCommandFiles(db, showRun(db, id), deps.tools.redact);
    return { ...run, waits: run.waits.map(keepers.explain), remote: remote.describe(id) };
  }

  /** No reader is ever told that a run is running when its owner has died, unless the database is locked. */
  async function current<Result>(read: () => Result | Promise<Result>): Promise<Result> {
    scheduler.recoverIfFree();
    return read();
  }

  /** The same, once the mirror of this remote run, or of all, has caught up. */
  const latest = <Result>(id: string | undefined, read: () => Result | Promise<Result>): Promise<Result> =>
    remote.refresh(id).then(() => current(read));

  async function begun(id: string): Promise<Run> {
    await remote.submit(id);
    return show(id);
  }

  const forwarded =
    <Input extends JsonObject & { id: string }>(reply: (input: Input) => Promise<Run>) =>
    async (input: Input): Promise<Run> => {
      await remote.reply(input.id, input, () => reply(input));
      return show(input.id);
    };

  async function goOnFromLimit({ id, remote: queue }: StoredRun): Promise<Run> {
    if (queue) await remote.reach(queue);
    scheduler.advance(() => {
      if (!reopen(db, id)) return [];
      remote.startOver(id);
      return [id];
    });
    return begun(id);
  }

  const startWith: Runs['startWith'] = async (request, options) => {
    const id = await start(request, options);
    if (options.continues) events.changed('runs', options.continues);
    return begun(id);
  };

  const rerunWith: Runs['rerunWith'] = async ({ id, ...options }, { onWarning }) => {
    const { remote: queue, snapshotId, trial } = readRun(db, id);
    if (trial) throw new Failure('trial_run', `Run ${id} was a trial. Start the program itself to run it for real.`);
    if (queue) await remote.reach(queue, onWarning);
    const snapshot = loadSnapshot(db, snapshotId);
    const { ceiling } = readValues(db, id).terms;
    if (!queue && ceiling.includes('network'))
      deps.catalog.requireSetUp(snapshot.name, await needsOf(programs, snapshot));
    const idle = options.allow && idleGrants(snapshot.name, ceiling, options.allow);
    if (idle) onWarning?.(idle);
    const saved = await pinProfiles(deps.tools, snapshot);
    return begun(scheduler.begin(() => insertRerun(db, id, { ...options, saved })));
  };

  return {
    start: (request, signal) =>
      showingOutput(deps.events, request.idempotencyKey, (onOutput) =>
        startWith(request, { build: { onOutput, signal } }),
      ),
    startWith,
    describe,
    ...createKeptPrograms({ ...deps, programs, scheduler, remote }),
    lendRoom: scheduler.lendRoom,
    interrupt: scheduler.interrupt,
    syncRemote: remote.syncRemote,
    async resume({ id }) {
      const run = readRun(db, id);
      return stoppedAtLimit(db, run)?.resumable ? goOnFromLimit(run) : forwarded(replies.resume)({ id });
    },
    cancel: forwarded(replies.cancel),
    answer: forwarded(replies.answer),
    async answerWith(request, { locate }) {
      const named = await replies.filesNamedIn(request, locate);
      const send = forwarded((stored: Answer) => replies.answer(stored, request.answer));
      return named.store(named.preview, (answer) => send({ ...request, answer }));
    },
    consent: forwarded(replies.consent),
    signal: forwarded(replies.signal),
    resolve: forwarded(replies.resolve),
    list: (filter) => latest(undefined, () => listRuns(db, filter)),
    show: ({ id }) => latest(id, () => deps.changeLog.settleIfFree().then(() => show(id))),
    graph: ({ id }) => latest(id, () => showGraph(db, id)),
    steps: ({ id, ...filter }) => current(() => listSteps(db, id, filter)),
    step: ({ id, number }) => current(() => showStep(db, id, number)),
    inbox: () => latest(undefined, () => inbox(db).map(keepers.explain)),
    interrupted: () => latest(undefined, () => interruptions(db)),
    signals: ({ id }) => latest(id, () => expectedSignals({ ...deps, programs }, id)),
    lastInput: async ({ program }) => lastInput(db, program),
    repeats: ({ id, number }) => latest(id, () => repeatedEffects(db, id, number)),
    rerun: (request) => rerunWith(request, {}),
    rerunWith,
    export: ({ id }) => latest(id, () => exportRun(db, id)),
    async *exportText({ id, indent }) {
      yield* await latest(id, () => exportText(db, id, { indent }));
    },
    exportTo: (id, folder) => latest(id, () => exportFolder(deps, readRun(db, id).id, folder)),
    onDisk: (run) => withCopies(deps, run),
    async openArtifact({ id, path }) {
      const found = await artifactPath(db, id, path);
      return (await isDocument(found)) ? platform.openFile(found) : platform.showFile(found);
    },
    async remove({ ids }) {
      removeRuns(db, ids);
      events.changed('runs');
    },
    grants: async () => standingGrants(db),
    async withdrawGrant({ id }) {
      if (!deleteGrant(db, id)) throw new Failure('unknown_grant', `There is no standing grant "${id}".`);
      events.changed('runs');
      await remote.regrant();
    },
    async settled(id) {
      await (readRun(db, id).remote ? remote.settle(id) : settled(db, scheduler, id));
      return show(id);
    },
    waitsOf: (id) => waitsUnder(db, readRun(db, id)).map(({ wait }) => wait),
    folderWorkOf: (id) => current(() => folderWorkOf(db, id)),
    finishedAfter: (cursor, limit) => finishedAfter(db, cursor, limit),
    async close() {
      stopWaking();
      await Promise.all([scheduler.close(), remote.close()]);
      await trialFolders.sweep();
    },
  };
}
