// Programs that are kept for a trigger, and the runs that it queues.
import type { Ability } from '#shared/abilities';
import type { ProgramReference } from '#shared/contract/catalog';
import type { StartRequest } from '#shared/contract/runs';
import type { TriggerAddress } from '#shared/contract/triggers';
import { takesFiles } from '#shared/file-fields';
import type { FileValue } from '#shared/files';
import type { ModelChoice } from '#shared/formats/format';
import { admitInput, needsOf, type Programs } from '#shared/formats/loaded';
import { isJsonObject, type Json, type JsonSchema } from '#shared/json';
import type { Access, Needs } from '#shared/needs';
import { type RunOptions, runOptionsOf } from '#shared/run-options';
import { realFolder } from '../base/paths';
import type { Catalog } from '../catalog';
import type { Files } from '../files';
import type { Locate, NamedFiles } from '../files/paths';
import type { Foundation } from '../foundation';
import { loadSnapshot, reserveSnapshot } from '../store/snapshots';
import type { Tools } from '../tools';
import { filesFor, modelsIn, namingFor } from './admission';
import type { Grant } from './core/consent';
import type { Scheduler } from './local/scheduler';
import { pinProfiles } from './profiles';
import { storeGrant } from './store/grants';
import { insertRun, type RunToStore } from './store/runs';
import type { Remote } from './temporal/remote';
import { workersFolder } from './temporal/server';

/** A program that is stored for good, to be run later whatever becomes of its source. */
export type KeptProgram = Access & { snapshotId: string; name: string; digest: string; revision?: string };

export interface Launcher {
  /** Those of the program and all that it calls. */
  needs: Needs;
  /** The models that they name. Absent when they ask no model at all. */
  models?: ModelChoice[];
  inputSchema: JsonSchema;
  /** The sandbox profile that its runs get, or null. */
  profile: Json;
  /**
   * Throws when the program refuses the input. Returns it as the program will get it. `files` are those that a person
   * chose: a digest that came with a webhook or an event must not reach another run's file.
   */
  admit(input: Json, files?: FileValue[]): Json;
  /** Synchronous, so that it can join the caller's transaction. A resident host picks the run up. Returns its id. */
  enqueue(input: Json, firing?: { id: string; trigger: TriggerAddress }, files?: FileValue[]): string;
}

export type LaunchTerms = RunOptions & {
  workdir: string;
  allow: Ability[];
  grants?: Grant[];
  /** A sandbox profile as YAML, in place of the one saved for the program. */
  profile?: string;
};

export interface KeptPrograms {
  /** The paths in an input that is saved for later runs. */
  filesNamedIn(program: ProgramReference, input: Json, locate: Locate): Promise<NamedFiles>;
  keep(program: StartRequest['program']): Promise<KeptProgram>;
  /** Queues runs of a kept program that have exactly these grants, and no standing ones. */
  launcher(program: KeptProgram, terms: LaunchTerms): Promise<Launcher>;
}

type Deps = Foundation & {
  catalog: Catalog;
  files: Files;
  tools: Tools;
  programs: Programs;
  scheduler: Scheduler;
  remote: Remote;
};

export function createKeptPrograms(deps: Deps): KeptPrograms {
  const { db, events, catalog, tools, programs, scheduler, remote } = deps;
  return {
    async filesNamedIn(reference, input, locate) {
      const naming = namingFor(await programs.load((await catalog.inspect(reference)).snapshot), locate);
      // Any other input may be a template, which only its trigger can fill in.
      const isTask = isJsonObject(input) && Object.keys(input).join() === 'task' && typeof input.task === 'string';
      return deps.files.namedIn(input, isTask && takesFiles(naming.schema) ? naming : { ...naming, adapt: undefined });
    },

    async keep(reference) {
      const { snapshot, abilities, connections } = await catalog.pin(reference);
      const { name, digest, revision } = snapshot;
      return { snapshotId: reserveSnapshot(db, snapshot), name, digest, revision, abilities, connections };
    },

    async launcher({ snapshotId, connections }, { workdir, allow, grants = [], profile, ...options }) {
      const snapshot = loadSnapshot(db, snapshotId);
      const program = await programs.load(snapshot);
      // The connections are those that were authorized. An earlier version saw none in these same bytes.
      const needs = { ...(await needsOf(programs, snapshot)), connections };
      const profiles = await pinProfiles(tools, snapshot, profile);
      function admit(given: Json, chosen: FileValue[] = []): Pick<RunToStore, 'input' | 'files'> {
        const input = admitInput(program, given);
        return { input: tools.redact(input), files: filesFor(db, program, input, chosen) };
      }
      return {
        needs,
        models: needs.abilities.includes('model') ? await modelsIn(programs, snapshot) : undefined,
        inputSchema: program.description.inputSchema,
        profile: profiles.profile ?? null,
        admit: (given, files) => admit(given, files).input,
        enqueue(given, firing, files) {
          const server = remote.serverFor(undefined);
          const folder = (server ? workersFolder : realFolder)(workdir);
          const held = { ceiling: needs.abilities, connections: connections ?? [] };
          const terms = { workdir: folder, ...held, allow, ...profiles, ...runOptionsOf(options) };
          const run = { ...firing, snapshot, graph: program.description.graph, ...admit(given, files), terms };
          const id = db.transaction(() => {
            const runId = insertRun(db, remote.address(run, server));
            for (const grant of grants) storeGrant(db, { program: snapshot.name, runId }, grant);
            return runId;
          });
          (server ? remote : scheduler).lookSoon();
          events.changed('runs', id);
          return id;
        },
      };
    },
  };
}
