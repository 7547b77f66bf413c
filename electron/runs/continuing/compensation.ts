// What a run's own compensation has taken back.
import { UNDOING_EDGE } from '#shared/formats/format';
import type { PastCall } from '#shared/reuse/past';
import type { Database } from '../../store/database';
import { readValues } from '../store/runs';
import type { StoredCall } from './stored-past';

/** The node that a compensation has undone, where its format says so. */
function targetOf(db: Database, { record: { runId, node, compensating, status } }: StoredCall): string | undefined {
  if (!compensating || status !== 'completed') return undefined;
  return readValues(db, runId).graph?.edges.find(({ to, label }) => to === node && label === UNDOING_EDGE)?.from;
}

/** The calls of one run that have cancelled each other out, with all that their children did. */
export function compensatedIn(db: Database, calls: StoredCall[]): PastCall[] {
  const nodes = new Set(
    calls.flatMap((stored) => {
      const { runId, node } = stored.record;
      const target = targetOf(db, stored);
      return target === undefined ? [] : [`${runId} ${node}`, `${runId} ${target}`];
    }),
  );
  const found = new Map<string, PastCall>();
  for (const { call, record } of calls.toReversed())
    if (nodes.has(`${record.runId} ${record.node}`) || found.has(call.within)) found.set(call.id, call);
  return [...found.values()];
}

/** Where nothing says which effects a compensation took back, only a person can tell. */
export function compensationWarning(db: Database, calls: StoredCall[]): string | undefined {
  const vague = calls.find((stored) => stored.record.compensating && stored.call.isEffect && !targetOf(db, stored));
  if (!vague) return undefined;
  const cause = `The run went on to compensate, with "${vague.call.label}". Its earlier effects are reused all the same.`;
  return `${cause} To do one of them again, continue from its step.`;
}
