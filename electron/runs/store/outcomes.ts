import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import {
  foldType,
  type Outcome,
  type outcomeFilter,
  type outcomeRequest,
  type Verdict,
} from '#shared/contract/outcomes';
import { Failure } from '#shared/failure';
import { canonicalJson } from '#shared/json';
import type { Database } from '../../store/database';

export type OutcomeRequest = z.output<typeof outcomeRequest>;

type Row = Record<'id' | 'request' | 'program' | 'digest', string> &
  Record<'observed_at' | 'recorded_at', number> & { revision: string | null };

const FROM = 'FROM outcomes JOIN runs ON runs.id = run_id';
const SELECT = `SELECT outcomes.id, request, observed_at, recorded_at, program, digest, revision ${FROM}`;

const toOutcome = ({ request, observed_at, recorded_at, revision, ...rest }: Row): Outcome => ({
  ...JSON.parse(request),
  ...rest,
  revision: revision ?? undefined,
  observedAt: observed_at,
  recordedAt: recorded_at,
});

function meaningOf(request: string): string {
  const content = JSON.parse(request);
  return canonicalJson({ ...content, type: foldType(content.type) });
}

export function appendOutcome(db: Database, { id = randomUUID(), ...content }: OutcomeRequest): Outcome {
  const request = canonicalJson({ ...content, evidence: [...new Set(content.evidence)] });
  const now = Date.now();
  db.run(
    `INSERT INTO outcomes (id, run_id, type, observed_at, recorded_at, request) VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT (id) DO NOTHING`,
    ...[id, content.runId, foldType(content.type), content.observedAt ?? now, now, request],
  );
  const row = db.get<Row>(`${SELECT} WHERE outcomes.id = ?`, id);
  if (row && meaningOf(row.request) === meaningOf(request)) return toOutcome(row);
  const message = `Another outcome was recorded under "${id}". Outcomes never change: record this one under a new key.`;
  throw new Failure('idempotency_conflict', message);
}

export function deleteOutcome(db: Database, id: string): void {
  db.run('DELETE FROM outcomes WHERE id = ?', id);
}

/** Those of the outcomes with these ids, by run. */
export function verdictsUnder(db: Database, ids: string[]): Map<string, Verdict> {
  const sql = `SELECT run_id, request ->> 'verdict' AS verdict FROM outcomes WHERE id IN (SELECT value FROM json_each(?))`;
  const rows = db.all<{ run_id: string; verdict: Verdict }>(sql, JSON.stringify(ids));
  return new Map(rows.map(({ run_id, verdict }) => [run_id, verdict]));
}

export function listOutcomes(db: Database, filter: z.output<typeof outcomeFilter>): Outcome[] {
  const conditions = [
    ['program = ?', filter.program],
    ['run_id = ?', filter.runId],
    ['type = ?', filter.type && foldType(filter.type)],
    ['recorded_at >= ?', filter.since ?? 0],
    ['recorded_at <= ?', filter.until],
  ].filter((condition): condition is [string, string | number] => condition[1] !== undefined);
  const sql = `${SELECT} WHERE ${conditions.map(([test]) => test).join(' AND ')} ORDER BY outcomes.position DESC LIMIT ?`;
  return db.all<Row>(sql, ...conditions.map(([, value]) => value), filter.limit ?? -1).map(toOutcome);
}
