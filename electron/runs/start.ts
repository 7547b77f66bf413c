import { idleGrants } from '#shared/abilities';
import type { TemporalServer } from '#shared/contract/engines';
import type { StartRequest } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import { filesIn } from '#shared/files';
import type { BuildOptions, ModelChoice, Snapshot } from '#shared/formats/format';
import { adaptInput, checkInput, type LoadedProgram, loadClosure, type Programs } from '#shared/formats/loaded';
import { codeDigest } from '#shared/formats/snapshot';
import type { Past } from '#shared/reuse/past';
import { runOptionsOf } from '#shared/run-options';
import { withinLimits } from '#shared/within-limits';
import { ownTurn } from '../base/event-loop';
import { realFolder } from '../base/paths';
import type { Catalog } from '../catalog';
import type { PinnedProgram } from '../catalog/pinning/pin';
import type { Files } from '../files';
import { changedPath, type Locate, type NamedFiles } from '../files/paths';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Models } from '../models';
import { loadSnapshot } from '../store/snapshots';
import type { Tools } from '../tools';
import { filesFor, modelsIn, namingFor } from './admission';
import { BUILT_IN } from './built-in';
import { fillProfiles, type Profiles } from './core/profiles';
import type { Terms } from './core/records';
import type { Scheduler } from './local/scheduler';
import { pinProfiles } from './profiles';
import { setSource } from './store/families';
import { insertPast } from './store/pasts';
import { keyedRequest } from './store/requests';
import { insertRun, type RunToStore, readRun, readValues } from './store/runs';
import type { Remote } from './temporal/remote';
import { workersFolder } from './temporal/server';
import type { TrialFolders } from './trial-folders';

/** What only a caller inside the host may add to a request. */
export interface StartOptions extends Pick<Terms, 'review' | 'cell'> {
  /** A sandbox profile as YAML, in place of the one saved for the program. */
  profile?: string;
  /** Those of an earlier run, which this one keeps. */
  profiles?: Profiles;
  /** In place of the catalog's program of the name that is asked for. */
  pinned?: PinnedProgram;
  /** Lets the input name files by path. */
  locate?: Locate;
  /** In place of the one chosen in the settings. */
  engine?: 'local' | TemporalServer;
  /** Calls whose results it gets in place of performing them. */
  past?: Past;
  /** It runs here, on a throwaway copy of its folder, and changes nothing outside. */
  trial?: boolean;
  /** The run from which that past was made. */
  continues?: string;
  /** Called within the transaction that stores the run, and may refuse it by throwing. */
  onInsert?(runId: string): void;
  onWarning?(message: string): void;
  /** Hears of the packages that are installed before it starts, and can stop that. */
  build?: BuildOptions;
}

export interface Starter {
  /** Returns the run's id. */
  start(request: StartRequest, options?: StartOptions): Promise<string>;
  /** Makes every check that `start` would, and stores nothing. */
  describe(request: StartRequest, options: StartOptions): Promise<Pick<Described, 'run' | 'pinned'>>;
}

/** A run that has passed every check, but whose files are still to be stored. */
type Described = { run: RunToStore; pinned: PinnedProgram; program: LoadedProgram; named: NamedFiles };

type Deps = Foundation & {
  catalog: Catalog;
  files: Files;
  formats: Formats;
  tools: Tools;
  models: Models;
  programs: Programs;
  scheduler: Scheduler;
  remote: Remote;
  trialFolders: TrialFolders;
};

export function createStarter(deps: Deps): Starter {
  const { db, catalog, tools, models, programs, scheduler, remote } = deps;
  /** The words of a request may be the same while the files that it names are not. */
  async function refuseChangedFiles(
    runId: string,
    { input, idempotencyKey }: StartRequest,
    locate: Locate,
  ): Promise<void> {
    const stored = readValues(db, runId).input;
    if (filesIn(stored).length === 0) return;
    const program = await programs.load(loadSnapshot(db, readRun(db, runId).snapshotId));
    const path = await changedPath(adaptInput(program, input), stored, locate);
    if (!path) return;
    const cause = `The key "${idempotencyKey}" was already used on run ${runId}, when ${path} was different.`;
    throw new Failure('idempotency_conflict', `${cause} Use a new key.`);
  }

  async function checkModels(
    named: ModelChoice[],
    { useDefaultModel }: StartRequest,
    options: StartOptions,
  ): Promise<void> {
    const readiness = await models.readiness({ named });
    // Without any provider the run may still start, since a program can handle the failure.
    if (readiness.state === 'no_provider') options.onWarning?.(readiness.message);
    if (readiness.state === 'offer_default' && !useDefaultModel) {
      throw new Failure('model_not_connected', readiness.message, { data: { defaultModel: readiness.defaultModel } });
    }
  }

  async function installFor(root: Snapshot, options: BuildOptions = {}): Promise<void> {
    for (const program of await loadClosure(programs, root)) {
      const { format } = program.snapshot;
      if (format !== BUILT_IN) await deps.formats.get(format).install?.(program, options);
    }
  }

  /** On Temporal the folder, the connections and the model keys are the workers', so none is looked for here. */
  async function describeRun(request: StartRequest, options: StartOptions): Promise<Described> {
    const server = remote.serverFor(options.trial ? 'local' : options.engine);
    const pinned = options.pinned ?? (await catalog.pin(request.program, options.build));
    const { snapshot, abilities, warnings = [] } = pinned;
    // A trial's past may answer every call to a service that this machine lacks.
    if (!server && !(options.trial && options.past)) catalog.requireSetUp(snapshot.name, pinned);
    for (const warning of warnings) options.onWarning?.(warning);
    const program = await programs.load(snapshot);
    const named = await deps.files.namedIn(request.input, namingFor(program, options.locate, options.build));
    const input = checkInput(program, named.preview);
    tools.refuseSecrets(input);
    const workdir = (server ? workersFolder : realFolder)(request.workdir);
    if (!server && abilities.includes('model')) await checkModels(await modelsIn(programs, snapshot), request, options);
    if (!server) await installFor(snapshot, options.build);
    const { allow = [] } = request;
    const idle = idleGrants(snapshot.name, abilities, allow);
    if (idle) options.onWarning?.(idle);
    const saved = await pinProfiles(tools, snapshot, options.profile);
    const profiles = options.profiles ? fillProfiles(options.profiles, saved) : saved;
    const terms = {
      workdir,
      ceiling: abilities,
      allow,
      connections: pinned.connections ?? [],
      standing: codeDigest(snapshot),
      ...(options.review && { review: true }),
      ...(options.past && { past: { within: '' } }),
      ...(options.cell && { cell: options.cell }),
      ...profiles,
      ...runOptionsOf(request),
    };
    const run = { snapshot, graph: program.description.graph, input, files: filesIn(input), terms };
    return { run: remote.address(run, server), pinned, program, named };
  }

  return {
    describe: describeRun,

    async start(request, options = {}) {
      const { idempotencyKey, input, ...rest } = request;
      const keyed = keyedRequest(db, 'start', idempotencyKey, [
        rest,
        withinLimits(input, 'The input'),
        options.profile ?? null,
        options.engine ?? null,
      ]);
      const earlier = keyed.appliedTo();
      if (earlier && options.locate) await refuseChangedFiles(earlier, request, options.locate);
      if (earlier) return earlier;
      await ownTurn();
      const { run, program, named } = await describeRun(request, options);
      if (run.remote) await remote.reach(run.remote, options.onWarning);
      const begin = (terms: Terms, claim?: (runId: string) => void): Promise<string> =>
        named.store(run.input, async (input) => {
          await ownTurn();
          function insert(): string {
            const id = insertRun(db, { ...run, terms, input, files: filesFor(db, program, input) });
            setSource(db, id, request.program);
            if (options.past) remote.requireRoom(id, insertPast(db, id, options.past, options.continues));
            claim?.(id);
            options.onInsert?.(id);
            return id;
          }
          // Asked again under the lock, since the same request may have been on its way.
          return scheduler.begin(() => keyed.appliedTo() ?? keyed.record(insert()));
        });
      return options.trial ? deps.trialFolders.begin(run.terms, begin, options.build?.signal) : begin(run.terms);
    },
  };
}
