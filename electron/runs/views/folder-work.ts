// Whose changes count as a run's, for its Changes and its undo.
import { abilityOfTool, isHttpTool } from '#shared/tools/names';
import type { FolderWork } from '../../changes/undo';
import type { Database } from '../../store/database';
import { rootIdOf } from '../core/records';
import { familyOf, mayHaveHappened } from '../store/families';
import { findRun, idsUnder, readRun, readTerms, type StoredRun } from '../store/runs';
import { sentEffects } from '../store/steps';

const MOST_NAMED = 20;

function beyond(db: Database, runIds: string[]): string[] {
  const effects = runIds.flatMap((id) => sentEffects(db, id)).filter(mayHaveHappened);
  const outside = effects.filter(({ tool = '' }) => abilityOfTool(tool) === 'network');
  const more = outside.length - MOST_NAMED;
  return [
    ...outside
      .slice(0, MOST_NAMED)
      .map(({ tool = '', label, subject }) =>
        isHttpTool(tool) ? `The request ${subject ?? label} was sent.` : `The MCP tool ${subject ?? label} was called.`,
      ),
    ...(more > 0 ? [`And ${more.toLocaleString('en')} more of its requests and MCP calls.`] : []),
    ...(effects.some(({ tool = '' }) => abilityOfTool(tool) === 'command')
      ? ['Anything that its commands did outside the folder, or in one that is ignored.']
      : []),
  ];
}

function whyUnrecorded({ remote, trial }: StoredRun): string | undefined {
  if (remote) return 'A run on Temporal works in its worker’s folder, so it has no Changes or Undo here.';
  return trial ? 'A trial works on a copy of its folder, so it has no Changes or Undo.' : undefined;
}

/** A continued run does not repeat the writes that it reuses, so the earlier runs' changes are its own. */
export function folderWorkOf(db: Database, id: string): FolderWork {
  const run = readRun(db, id);
  const root = readRun(db, rootIdOf(run));
  const folder = readTerms(db, id).workdir;
  const family = familyOf(db, root.id).filter((each) => readTerms(db, each.id).workdir === folder);
  const earlier = run.id === root.id ? family.filter(({ position }) => position < run.position) : [];
  const runs = [...earlier, run];
  const runIds = runs.flatMap((each) => idsUnder(db, each));
  return {
    runIds,
    folder,
    earlierRuns: earlier.map((each) => each.id),
    deletedRun: runs.find(({ continues }) => continues && !findRun(db, continues))?.continues,
    unrecorded: whyUnrecorded(root),
    unfinished: family.find(({ finishedAt }) => finishedAt === undefined)?.id,
    beyond: () => beyond(db, runIds),
  };
}
