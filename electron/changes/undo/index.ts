// A run's changes as people and scripts see them, and taking them back.
import type {
  Change,
  ChangeDiff,
  changes,
  LineCounts,
  PathState,
  UndoRequest,
  UndoResult,
} from '#shared/contract/changes';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import { isDiffLine, parseDiff } from '#shared/hunks';
import { createPace } from '../../base/pace';
import { existingFolder } from '../../base/paths';
import type { Foundation } from '../../foundation';
import type { ChangeLog } from '..';
import { readCopy } from '../copies';
import { holding, undoing } from '../locks';
import { patchOf } from '../patch';
import { gapsOf, runsAtWork, type Scope } from '../records';
import { versionOf } from './marks';
import type { Goal } from './revert';
import { obstacleTo, type StandingChange, standingOf } from './standing';

/** What the store of runs knows about one run's work in its folder. */
export interface FolderWork extends Scope {
  /** The runs among them that it continues. */
  earlierRuns: string[];
  /** One that it continues, and that has been deleted. */
  deletedRun?: string;
  /** Why none of its changes were recorded. */
  unrecorded?: string;
  /** A run that has not ended, and may rely on these files. */
  unfinished?: string;
  /** A sentence for each thing that they did beyond the folder. */
  beyond(): string[];
}

export interface Changes extends Service<typeof changes> {
  /** One side of a changed image. No other copy is given out, since copies are not redacted. */
  picture(request: { id: string; path: string; digest: string }): Promise<Buffer>;
  /** `list` and every `diff` in one go. */
  withDiffs(request: { id: string }): Promise<(Change & ChangeDiff)[]>;
}

type Deps = Pick<Foundation, 'home' | 'db' | 'events'> & {
  changeLog: ChangeLog;
  workOf(id: string): Promise<FolderWork>;
  redact(text: string): string;
};

const KEPT_VIEWS = 8;
const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp)$/i;

/** `lines` fills as they are counted, and passes to the next view of the run. */
type View = { version: string; changes: Map<string, StandingChange>; lines: Map<string, LineCounts> };

export function createChanges(deps: Deps): Changes {
  const { home, db, events, redact } = deps;
  const store = { home, db };
  /** A window asks at every step of a run, and folding thousands of changes takes a while. */
  const views = new Map<string, View>();

  async function workOf(id: string): Promise<FolderWork> {
    await deps.changeLog.settle();
    return deps.workOf(id);
  }

  function viewOf(id: string, scope: Scope): View {
    const version = versionOf(db, scope);
    let view = views.get(id);
    if (view?.version !== version) {
      const changes = new Map(standingOf(db, scope).changes.map((change) => [change.path, change]));
      view = { version, changes, lines: view?.lines ?? new Map() };
    }
    views.delete(id);
    if (view.changes.size > 0) views.set(id, view);
    for (const oldest of [...views.keys()].slice(0, -KEPT_VIEWS)) views.delete(oldest);
    return view;
  }

  async function changeAt(id: string, path: string): Promise<StandingChange> {
    const change = viewOf(id, await workOf(id)).changes.get(path);
    if (!change) throw new Failure('unknown_change', `Run ${id} did not change "${path}".`);
    return change;
  }

  function gapsIn(work: FolderWork): string[] {
    if (work.unrecorded) return [work.unrecorded];
    const lost = work.deletedRun && `It continues run ${work.deletedRun}, whose changes went when that was deleted.`;
    return [...(lost ? [lost] : []), ...gapsOf(db, work)];
  }

  function refusalOf({ unrecorded, unfinished, folder }: FolderWork): Failure | undefined {
    if (unrecorded) return new Failure('no_changes', unrecorded);
    if (unfinished)
      return new Failure('run_active', `Run ${unfinished} has not ended. To undo, let it end or cancel it.`);
    if (existingFolder(folder) !== folder) {
      return new Failure('missing_workdir', `${folder} has been moved or deleted. To undo, put it back there.`);
    }
    const [other] = runsAtWork(db, folder);
    if (!other) return undefined;
    return new Failure('folder_busy', `Run ${other} has a command at work in this folder. Undo once that has ended.`);
  }

  const toward =
    (goal: Goal) =>
    async ({ id, ...request }: UndoRequest): Promise<UndoResult> => {
      const { revert } = await import('./revert');
      return holding(undoing(home), async () => {
        const work = await workOf(id);
        const refusal = refusalOf(work);
        if (refusal) throw refusal;
        const { restored, reasons } = await revert(store, work, goal, request);
        const remains = goal === 'undone' && !request.paths ? [...work.beyond(), ...gapsIn(work)] : [];
        return { ok: reasons.length === 0, restored, conflicts: reasons.map(({ path }) => path), reasons, remains };
      }).finally(() => request.dryRun || events.changed('runs', id));
    };

  return {
    async summary({ id }) {
      const work = await workOf(id);
      const { version, changes } = viewOf(id, work);
      const counts = { added: 0, modified: 0, moved: 0, deleted: 0 };
      const states = { made: 0, undone: 0, interrupted: 0 };
      for (const { change, state } of changes.values()) {
        counts[change]++;
        states[state]++;
      }
      const refusal = changes.size > 0 ? refusalOf(work)?.message : undefined;
      return { version, counts, states, earlierRuns: work.earlierRuns, refusal, gaps: gapsIn(work) };
    },
    list: async ({ id }) => [...viewOf(id, await workOf(id)).changes.values()].map((change) => shown(change, redact)),
    async lineCounts({ id }, signal) {
      const { changes, lines } = viewOf(id, await workOf(id));
      const pace = createPace();
      const counted: [string, LineCounts][] = [];
      for (const change of changes.values()) {
        signal?.throwIfAborted();
        if (change.before?.kind !== 'file' && change.after?.kind !== 'file') continue;
        const key = JSON.stringify(change.spans);
        const counts = lines.get(key) ?? countLines((await patchOf(store, change, redact)).patch);
        lines.set(key, counts);
        counted.push([change.path, counts]);
        await pace();
      }
      return counted;
    },
    diff: async ({ id, path }) => patchOf(store, await changeAt(id, path), redact),
    async withDiffs({ id }) {
      const all: (Change & ChangeDiff)[] = [];
      for (const change of viewOf(id, await workOf(id)).changes.values()) {
        all.push({ ...shown(change, redact), ...(await patchOf(store, change, redact)) });
      }
      return all;
    },
    async picture({ id, path, digest }) {
      const { before, after } = await changeAt(id, path);
      const isSide = [before, after].some((state) => state?.kind === 'file' && state.digest === digest);
      const bytes = isSide && IMAGE.test(path) && (await readCopy(store, digest));
      if (!bytes) throw new Failure('unknown_file', `There is no copy of this version of ${path}.`);
      return bytes;
    },
    undo: toward('undone'),
    redo: toward('made'),
  };
}

function shown(standing: StandingChange, redact: Deps['redact']): Change {
  const side = (state: PathState | null): PathState | undefined =>
    state?.kind === 'link' ? { ...state, target: redact(state.target) } : (state ?? undefined);
  const { path, change, from, before, after, state } = standing;
  const obstacle = state === 'made' ? obstacleTo(standing) : undefined;
  return {
    path,
    change,
    from,
    before: side(before),
    after: side(after),
    state,
    obstacle: obstacle && { code: obstacle.code, message: obstacle.message },
  };
}

function countLines(patch = ''): LineCounts {
  const lines = parseDiff(patch).filter(isDiffLine);
  const count = (wanted: string): number => lines.filter(({ mark }) => mark === wanted).length;
  return { added: count('+'), removed: count('-') };
}
