// Whether a file stands as the earlier runs themselves left it.
import { resolve } from 'node:path';
import { isJsonObject } from '#shared/json';
import type { Past, PastCall } from '#shared/reuse/past';
import { toolDeclaration } from '#shared/tools/declarations';
import { isWithin } from '../../base/paths';
import { type Row, rowsOf } from '../../changes/records';
import { isSameState, stateAt, statsAt } from '../../changes/state';
import type { Database } from '../../store/database';
import { findStep } from '../store/steps';

/** A file's times come from a coarser clock, which may be this far behind. */
const LAG_MS = 20;

const STEP_COLUMNS = 'run_id, key, sent_at, finished_at';

/** The paths that a write tool says it changed. */
export function pathsWrittenBy(call: PastCall, folder: string): string[] {
  if (!call.result || toolDeclaration(call.tool ?? '')?.ability !== 'write') return [];
  const moved = isJsonObject(call.input) && typeof call.input.source === 'string' ? [call.input.source] : [];
  return [...moved, ...(call.artifacts ?? []).map(({ path }) => path)].map((path) => resolve(folder, path));
}

/** Whether an effect after the call at `position` changed this path, or what lies in it, and nobody else has since. */
export type IsOwn = (path: string, position: number) => Promise<boolean>;

/** Whether each change began where the one before it had ended. Commands that overlapped have a row each for one change. */
const isUnbroken = (rows: Row[]): boolean =>
  rows
    .slice(1)
    .every(({ before, after }, index) =>
      [before, after].some((state) => isSameState(state, rows[index]?.after ?? null)),
    );

/** For each of these pasts. A change that another of them made later is nobody else's either. */
export function ownChanges(db: Database, pasts: Past[], folder: string): (past: Past) => IsOwn {
  const runIds = new Set(pasts.flat().flatMap(({ isEffect, step }) => (isEffect && step ? step.runId : [])));
  const rowsByPath = new Map<string, Row[]>();
  for (const row of rowsOf(db, { runIds: [...runIds], folder })) {
    const path = resolve(folder, row.path);
    if (!rowsByPath.get(path)?.push(row)) rowsByPath.set(path, [row]);
  }

  return (past) => {
    const effects = past.flatMap((call, position) => {
      const step = call.isEffect && call.step && findStep(db, call.step.runId, call.step.number, STEP_COLUMNS);
      return step ? [{ call, position, step }] : [];
    });
    const positions = new Map(effects.map(({ step, position }) => [`${step.runId} ${step.key}`, position]));

    /** For what has no record: a run from before changes were recorded, an ignored file, or a folder's own times. */
    function isOwnByTime(path: string, since: number): boolean {
      const changedAt = statsAt(path)?.ctimeMs;
      return effects.some(({ call, position, step: { sentAt = 0, finishedAt = 0 } }) => {
        if (position < since) return false;
        const isNamed = pathsWrittenBy(call, folder).some((written) => isWithin(path, written));
        if (changedAt === undefined) return isNamed;
        const isCommand = toolDeclaration(call.tool ?? '')?.ability === 'command';
        return Math.floor(changedAt) <= finishedAt && (isNamed || (isCommand && changedAt >= sentAt - LAG_MS));
      });
    }

    return async (path, since) => {
      const rows = rowsByPath.get(path);
      if (!rows) return isOwnByTime(path, since);
      const first = rows.findIndex(({ runId, stepKey }) => (positions.get(`${runId} ${stepKey}`) ?? -1) > since);
      return (
        first >= 0 && isUnbroken(rows.slice(first)) && isSameState(rows.at(-1)?.after ?? null, await stateAt(path))
      );
    };
  };
}
