// An eval's own row: who drives it, how it ended, and what it has spent.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { hasSpent, knownCost } from '#shared/agents/usage';
import type { Eval, EvalColumn, EvalStatus } from '#shared/contract/evals';
import type { Usage } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import { parseJson } from '#shared/json';
import type { Needs } from '#shared/needs';
import { hasEndedHere } from '../base/is-alive';
import { fromColumn, toColumn } from '../store/columns';
import type { Database, SqlValue } from '../store/database';

export const LEASE_MS = 30_000;

export type Ending = Exclude<EvalStatus, 'running'>;

export interface StoredEval {
  id: string;
  createdAt: number;
  request: Eval['request'];
  budgetUsd?: number;
  spentUsd: number;
  unpriced: boolean;
  /** It is set as soon as the eval is to stop, which takes its owner a moment. */
  ending?: Ending;
  fault?: string;
  owner?: string;
  /** Its owner is alive. */
  isDriven: boolean;
}

export type StoredColumn = { heading: EvalColumn; snapshotId: string; needs: Needs };

type Row = Record<'id' | 'request', string> &
  Record<'created_at' | 'spent_usd' | 'unpriced', number> &
  Record<'budget_usd' | 'owner_pid' | 'lease_until', number | null> &
  Record<'fault' | 'owner' | 'owner_machine', string | null> & { ending: Ending | null };

const toEval = (row: Row): StoredEval => ({
  id: row.id,
  createdAt: row.created_at,
  request: parseJson(row.request),
  budgetUsd: row.budget_usd ?? undefined,
  spentUsd: row.spent_usd,
  unpriced: row.unpriced > 0,
  ending: row.ending ?? undefined,
  fault: fromColumn(row.fault),
  owner: row.owner ?? undefined,
  isDriven: (row.lease_until ?? 0) >= Date.now() && !hasEndedHere(row.owner_machine, row.owner_pid ?? 0),
});

/** What holds its values and files in the content store. */
export const holderOf = (id: string): string => `eval:${id}`;

export const selectEvals = (db: Database, clauses: string, ...values: SqlValue[]): StoredEval[] =>
  db.all<Row>(`SELECT * FROM evals WHERE ${clauses}`, ...values).map(toEval);

export function readEval(db: Database, id: string): StoredEval {
  const [found] = selectEvals(db, 'id = ?', id);
  if (!found) throw new Failure('unknown_eval', `There is no eval "${id}". "repertoire evals list" shows the evals.`);
  return found;
}

export const readColumns = (db: Database, id: string): StoredColumn[] =>
  db
    .all<Record<'heading' | 'snapshot_id' | 'needs', string>>(
      'SELECT * FROM eval_columns WHERE eval_id = ? ORDER BY number',
      id,
    )
    .map((row) => ({ heading: parseJson(row.heading), snapshotId: row.snapshot_id, needs: parseJson(row.needs) }));

export function requireAtRest({ id, isDriven }: StoredEval): void {
  if (isDriven) throw new Failure('eval_running', `Eval ${id} is running. Cancel it, or let it end, first.`);
}

/** Call within a transaction. Returns the new owner's name. */
export function claim(db: Database, id: string): string {
  requireAtRest(readEval(db, id));
  const owner = randomUUID();
  db.run(
    `UPDATE evals SET ending = NULL, fault = NULL, owner = ?, owner_machine = ?, owner_pid = ?, lease_until = ?
     WHERE id = ?`,
    ...[owner, hostname(), process.pid, Date.now() + LEASE_MS, id],
  );
  return owner;
}

export function renew(db: Database, id: string, owner: string): void {
  db.run('UPDATE evals SET lease_until = ? WHERE id = ? AND owner = ?', Date.now() + LEASE_MS, id, owner);
}

export function release(db: Database, id: string, owner: string, ending: Ending, fault?: string): void {
  db.run(
    'UPDATE evals SET ending = ?, fault = ?, owner = NULL, lease_until = NULL WHERE id = ? AND owner = ?',
    ...[ending, toColumn(fault), id, owner],
  );
}

export function markCancelled(db: Database, id: string): void {
  db.run("UPDATE evals SET ending = 'cancelled', fault = NULL WHERE id = ? AND ending IS NOT 'completed'", id);
}

export function setBudget(db: Database, id: string, budgetUsd: number | null): void {
  db.run('UPDATE evals SET budget_usd = ? WHERE id = ?', budgetUsd, id);
}

/** `chargedUsd` is the part of it that was counted before. */
export function charge(db: Database, id: string, usage: Usage, chargedUsd = 0): void {
  const sql = 'UPDATE evals SET spent_usd = spent_usd + ?, unpriced = max(unpriced, ?) WHERE id = ?';
  db.run(sql, knownCost(usage) - chargedUsd, usage.costUsd === null ? 1 : 0, id);
}

export const isOverBudget = ({ budgetUsd = Infinity, spentUsd }: StoredEval): boolean => hasSpent(spentUsd, budgetUsd);
