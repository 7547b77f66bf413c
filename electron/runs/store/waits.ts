import type { Wait } from '#shared/contract/runs';
import type { TriggerAddress } from '#shared/contract/triggers';
import { parseJson } from '#shared/json';
import { fromColumn } from '../../store/columns';
import type { Database } from '../../store/database';
import { type Lapse, lineageOf, type RunRecord, rootIdOf, type StepWait } from '../core/records';

export interface OpenWait {
  number: number;
  wait: Wait;
  lapse?: Lapse;
}

type Row = Record<'id' | 'ancestors' | 'program' | 'workdir' | 'key' | 'wait', string> & {
  number: number;
  trigger: string | null;
};

/** A cancel closes every wait but those of compensation, at once, even before a driver has heard of it. */
const OPEN_WAITS = `
  SELECT id, ancestors, program, number, key, wait,
    (SELECT terms ->> 'workdir' FROM run_values WHERE run_id = runs.id) AS workdir,
    (SELECT trigger FROM runs AS root WHERE root.id = runs.root_id) AS trigger
  FROM runs CROSS JOIN steps INDEXED BY open_steps ON run_id = id AND steps.finished_at IS NULL
  WHERE runs.finished_at IS NULL AND wait IS NOT NULL AND reply IS NULL AND (compensating OR NOT cancelling)`;

function toOpenWait({ id, program, workdir, trigger, number, key, wait }: Row): OpenWait {
  const { need, lapse, ...particulars } = parseJson<StepWait>(wait);
  const place = { runId: id, program, workdir, trigger: fromColumn<TriggerAddress>(trigger) };
  const reach = need && { resource: need.resource, similar: need.similar };
  return { number, lapse, wait: { ...place, key: JSON.parse(key), ...particulars, ...reach } };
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

export const runsWithHolds = (db: Database, rootId: string): string[] =>
  db.all<Row>(`${OPEN_WAITS} AND root_id = ? AND wait -> 'held' IS NOT NULL`, rootId).map(({ id }) => id);

export const localSignInWaits = (db: Database): OpenWait[] =>
  db.all<Row>(`${OPEN_WAITS} AND remote IS NULL AND wait ->> 'kind' = 'sign_in'`).map(toOpenWait);

export function allWaits(db: Database): OpenWait[] {
  return db
    .all<Row>(`${OPEN_WAITS} AND NOT trial AND runs.status IN ('running', 'waiting', 'uncertain', 'interrupted')`)
    .map(toOpenWait)
    .sort(oldestFirst);
}
