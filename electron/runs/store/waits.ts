import type { Wait } from '#shared/contract/runs';
import { parseJson } from '#shared/json';
import type { Database } from '../../store/database';
import type { Need } from '../../tools/tool';
import { lineageOf, type RunRecord, rootIdOf, type StepWait } from '../core/records';

export interface OpenWait {
  number: number;
  wait: Wait;
  need?: Need;
}

type Row = Record<'id' | 'ancestors' | 'program' | 'key' | 'wait', string> & { number: number };

/** A cancel closes every wait but those of compensation, at once, even before a driver has heard of it. */
const OPEN_WAITS = `
  SELECT id, ancestors, program, number, key, wait
  FROM runs CROSS JOIN steps INDEXED BY open_steps ON run_id = id AND steps.finished_at IS NULL
  WHERE runs.finished_at IS NULL AND wait IS NOT NULL AND reply IS NULL AND (compensating OR NOT cancelling)`;

function toOpenWait({ id, program, number, key, wait }: Row): OpenWait {
  const { need, ...particulars } = parseJson<StepWait>(wait);
  return { number, need, wait: { runId: id, program, key: JSON.parse(key), ...particulars } };
}

const oldestFirst = (a: OpenWait, b: OpenWait): number => a.wait.since - b.wait.since;

/** Those of the run and of its descendants, background calls included. */
export function waitsUnder(db: Database, run: RunRecord): OpenWait[] {
  return db
    .all<Row>(`${OPEN_WAITS} AND root_id = ?`, rootIdOf(run))
    .filter(({ id, ancestors }) => lineageOf({ id, ancestors: JSON.parse(ancestors) }).includes(run.id))
    .map(toOpenWait)
    .sort(oldestFirst);
}

export function allWaits(db: Database): OpenWait[] {
  return db
    .all<Row>(`${OPEN_WAITS} AND runs.status IN ('running', 'waiting', 'uncertain', 'interrupted')`)
    .map(toOpenWait)
    .sort(oldestFirst);
}
