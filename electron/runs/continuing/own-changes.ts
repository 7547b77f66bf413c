// Whether a file stands as the earlier runs themselves left it.
import { resolve } from 'node:path';
import type { PathState } from '#shared/contract/changes';
import { isJsonObject } from '#shared/json';
import type { Past, PastCall } from '#shared/reuse/past';
import { toolDeclaration } from '#shared/tools/declarations';
import { isWithin } from '../../base/paths';
import { rowsOf } from '../../changes/records';
import { isSameState, stateAt, statsAt } from '../../changes/state';
import type { Database } from '../../store/database';
import { findStep } from '../store/steps';

/** A file's times come from a coarser clock, which may be this far behind. */
const LAG_MS = 20;

/** The paths that a write tool says it changed. */
export function pathsWrittenBy(call: PastCall, folder: string): string[] {
  if (!call.result || toolDeclaration(call.tool ?? '')?.ability !== 'write') return [];
  const moved = isJsonObject(call.input) && typeof call.input.source === 'string' ? [call.input.source] : [];
  return [...moved, ...(call.artifacts ?? []).map(({ path }) => path)].map((path) => resolve(folder, path));
}

/** Tells whether an effect after the call at `position` changed this path, or what lies in it, and nobody has since. */
export function ownChanges(
  db: Database,
  past: Past,
  folder: string,
): (path: string, position: number) => Promise<boolean> {
  const effects = past.flatMap((call, position) => {
    const step =
      call.isEffect &&
      call.step &&
      findStep(db, call.step.runId, call.step.number, 'run_id, key, sent_at, finished_at');
    return step ? [{ call, position, step }] : [];
  });
  const positions = new Map(effects.map(({ step, position }) => [`${step.runId} ${step.key}`, position]));
  const recorded = new Map<string, { position: number; after: PathState | null }>();
  for (const row of rowsOf(db, { runIds: [...new Set(effects.map(({ step }) => step.runId))], folder })) {
    const position = positions.get(`${row.runId} ${row.stepKey}`);
    if (position !== undefined) recorded.set(resolve(folder, row.path), { position, after: row.after });
  }

  /** For what has no record: a run from before changes were recorded, an ignored file, or a folder's own times. */
  function isOwnByTime(path: string, since: number): boolean {
    const changedAt = statsAt(path)?.ctimeMs;
    return effects.some(({ call, position, step: { sentAt = 0, finishedAt = 0 } }) => {
      const isNamed = pathsWrittenBy(call, folder).some((written) => isWithin(path, written));
      if (position < since || changedAt === undefined) return position > since && isNamed;
      const isCommand = toolDeclaration(call.tool ?? '')?.ability === 'command';
      return Math.floor(changedAt) <= finishedAt && (isNamed || (isCommand && changedAt >= sentAt - LAG_MS));
    });
  }

  return async (path, position) => {
    const change = recorded.get(path);
    if (!change) return isOwnByTime(path, position);
    return change.position > position && isSameState(change.after, await stateAt(path));
  };
}
