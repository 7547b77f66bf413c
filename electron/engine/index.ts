import type { Service } from '#shared/contract/procedure';
import type { Run, RunSummary, runs, StartRequest } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import type { Catalog } from '../catalog';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Models } from '../models';
import type { Tools } from '../tools';
import { artifactPath, exportRun, removeRuns } from './history';
import { createPrograms } from './programs';
import { finishedAfter, inbox, lastInput, listRuns, listSteps, showRun, showStep } from './reading';
import { createReplies } from './replies';
import { insertRerun, repeatedEffects } from './rerun';
import { createScheduler } from './scheduler';
import { settled } from './settled';
import { createStarter, type Starter, type StartOptions } from './start';
import { deleteGrant, standingGrants } from './store/grants';

export type { KeptProgram, Launcher, StartOptions } from './start';

export interface Runs extends Service<typeof runs>, Pick<Starter, 'keep' | 'launcher'> {
  startWith(request: StartRequest, options: StartOptions): Promise<Run>;
  /** Resolves when the run has ended or cannot go on by itself. It waits out timers. */
  settled(id: string): Promise<Run>;
  /** The runs that ended after `cursor`, in the order in which they did. The first cursor is 0. */
  finishedAfter(cursor: number, limit?: number): { cursor: number; run: RunSummary }[];
  /** Leaves the runs that are under way interrupted. */
  close(): Promise<void>;
}

export function createRuns(
  deps: Foundation & { formats: Formats; catalog: Catalog; tools: Tools; models: Models },
): Runs {
  const { db, events, platform } = deps;
  const programs = createPrograms(deps.formats);
  const scheduler = createScheduler({ ...deps, programs });
  const { start, keep, launcher } = createStarter({ ...deps, programs, scheduler });

  /** No reader is ever told that a run is running when its owner has died. */
  async function current<Result>(read: () => Result): Promise<Result> {
    scheduler.recover();
    return read();
  }

  const startWith: Runs['startWith'] = async (request, options) => showRun(db, await start(request, options));

  return {
    ...createReplies(deps, scheduler),
    start: (request) => startWith(request, {}),
    startWith,
    keep,
    launcher,
    list: (filter) => current(() => listRuns(db, filter)),
    show: ({ id }) => current(() => showRun(db, id)),
    steps: ({ id, before, limit }) => current(() => listSteps(db, id, before, limit)),
    step: ({ id, number }) => current(() => showStep(db, id, number)),
    inbox: () => current(() => inbox(db)),
    lastInput: async ({ program }) => lastInput(db, program),
    repeats: ({ id, number }) => current(() => repeatedEffects(db, id, number)),
    async rerun({ id, fromStep, allow }) {
      return showRun(
        db,
        scheduler.begin(() => insertRerun(db, id, fromStep, allow)),
      );
    },
    export: async ({ id }) => current(() => exportRun(db, id)),
    openArtifact: async ({ id, path }) => platform.openFile(await artifactPath(db, id, path)),
    async remove({ ids }) {
      removeRuns(db, ids);
      events.changed('runs');
    },
    grants: async () => standingGrants(db),
    async withdrawGrant({ id }) {
      if (!deleteGrant(db, id)) throw new Failure('unknown_grant', `There is no standing grant "${id}".`);
      events.changed('runs');
    },
    settled: (id) => settled(db, scheduler, id),
    finishedAfter: (cursor, limit) => finishedAfter(db, cursor, limit),
    close: scheduler.close,
  };
}
