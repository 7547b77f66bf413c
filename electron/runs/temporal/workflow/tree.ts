import { orderAbilities } from '#shared/abilities';
import type { RunStatus } from '#shared/contract/runs';
import type { Snapshot } from '#shared/formats/format';
import { createFormats } from '../../../formats';
import type { LoadedProgram, Programs } from '../../programs';
import type { Ending } from '../../store/leases';
import { lineageOf } from '../../store/runs';
import { closureOf, snapshotId } from '../../store/snapshots';
import type { Admission } from '../activities';
import type { Book } from './book';
import { type Driving, drive, failed, type Surroundings } from './driving';
import { createPythonPort } from './python';
import type { Traffic } from './traffic';

/** When a run and its children differ, it shows the first of these that any has. */
const PRECEDENCE: RunStatus[] = ['running', 'uncertain', 'waiting'];

/** A run and its children. They share one workflow, as they share their consent and their signals. */
export interface Tree extends Pick<Surroundings, 'advance'> {
  /** Drives every run that has not ended. Until then, nothing moves. */
  start(snapshots: Snapshot[], admission: Admission): void;
  /** Of the runs that have not ended. */
  statuses(): Record<string, RunStatus>;
  fail(error: unknown): void;
}

export function createTree(book: Book, traffic: Traffic): Tree {
  const drivings = new Map<string, Driving>();
  let launch: ((runId: string) => Driving) | undefined;

  function onEnd(runId: string, { status, ...ending }: Ending): void {
    drivings.delete(runId);
    delete book.loose.utterances[runId];
    book.writeRun(runId, { status, finished_at: Date.now() }, ending);
    drivings.get(book.run(runId).parent_id ?? '')?.poke();
  }

  function move(runId: string): void {
    const { finished_at: finishedAt, cancelling } = book.run(runId);
    const driving = drivings.get(runId);
    if (driving) driving.poke();
    else if (finishedAt !== null) return;
    else if (cancelling && book.steps(runId).length === 0) onEnd(runId, { status: 'cancelled' });
    else if (launch) drivings.set(runId, launch(runId));
  }

  function advance(change: () => string[]): void {
    // After the caller's own next move, which may be to park the very call that this wakes.
    for (const runId of change()) void Promise.resolve(runId).then(move);
  }

  return {
    advance,
    start(snapshots, admission) {
      const loaded = loadPrograms(snapshots, admission, traffic);
      const around = { book, traffic, admission, advance, onEnd, programs: programsOf(loaded) };
      launch = (runId) => {
        book.writeRun(runId, { status: 'running' });
        return drive(around, runId, loaded(book.run(runId).snapshot_id));
      };
      for (const { id } of book.unfinished()) move(id);
    },
    statuses() {
      const statuses: Record<string, RunStatus> = {};
      for (const run of book.unfinished()) {
        const own = drivings.get(run.id)?.status() ?? 'running';
        for (const id of lineageOf(run)) {
          statuses[id] = PRECEDENCE.find((status) => status === own || status === statuses[id]) ?? own;
        }
      }
      return statuses;
    },
    fail(error) {
      for (const { id } of book.unfinished().reverse()) {
        const driving = drivings.get(id);
        if (driving) driving.fail(error);
        else if (book.run(id).finished_at === null) onEnd(id, failed(error));
      }
    },
  };
}

type Loaded = (snapshotId: string) => LoadedProgram;

function loadPrograms(snapshots: Snapshot[], { definitions, env }: Admission, traffic: Traffic): Loaded {
  const formats = createFormats({ python: createPythonPort(traffic, '', []), env });
  const programs = new Map(
    snapshots.map((snapshot, position) => {
      const [format, definition] = [formats.get(snapshot.format), definitions[position]];
      return [snapshotId(snapshot), { snapshot, format, definition, description: format.describe(definition) }];
    }),
  );
  return (id) => programs.get(id) as LoadedProgram;
}

function programsOf(loaded: Loaded): Programs {
  const load = (snapshot: Snapshot): LoadedProgram => loaded(snapshotId(snapshot));
  return {
    load: async (snapshot) => load(snapshot),
    abilitiesOf: async (snapshot) =>
      orderAbilities(closureOf(snapshot).flatMap((each) => load(each).description.abilities)),
  };
}
