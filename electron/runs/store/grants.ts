import type { Ability } from '#shared/abilities';
import type { StandingGrant } from '#shared/contract/runs';
import { fromColumn, toColumn } from '../../store/columns';
import type { Database } from '../../store/database';
import type { Need } from '../../tools/tool';
import type { Grant } from '../core/consent';
import { newId } from './ids';

type Row = {
  id: string;
  program: string;
  digest: string;
  ability: Ability;
  resource: string | null;
  granted_at: number;
};

export function storeGrant(
  db: Database,
  holder: { program: string; runId?: string; digest?: string },
  need: Need,
): void {
  const identity = [holder.runId ?? null, holder.digest ?? null, need.ability, toColumn(need.resource)];
  db.run('DELETE FROM grants WHERE run_id IS ? AND digest IS ? AND ability = ? AND resource IS ?', ...identity);
  db.run(
    'INSERT INTO grants (run_id, digest, ability, resource, id, program, granted_at) VALUES (?, ?, ?, ?, ?, ?, ?)',
    ...[...identity, newId(), holder.program, Date.now()],
  );
}

/** A child has exactly the grants of its root, so never more than its parent. */
export function grantsOf(db: Database, rootId: string, digest: string | undefined): Grant[] {
  return db
    .all<Row>('SELECT * FROM grants WHERE run_id = ? OR digest = ?', rootId, digest ?? null)
    .map(({ ability, resource }) => ({ ability, resource: fromColumn(resource) }));
}

export function standingGrants(db: Database): StandingGrant[] {
  return db.all<Row>('SELECT * FROM grants WHERE digest IS NOT NULL ORDER BY rowid DESC').map((row) => ({
    id: row.id,
    program: row.program,
    digest: row.digest,
    ability: row.ability,
    resource: fromColumn(row.resource),
    grantedAt: row.granted_at,
  }));
}

export const deleteGrant = (db: Database, id: string): boolean => db.run('DELETE FROM grants WHERE id = ?', id) > 0;
