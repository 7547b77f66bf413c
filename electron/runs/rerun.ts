import type { Ability } from '#shared/abilities';
import type { Step } from '#shared/contract/runs';
import { toolDeclaration } from '#shared/tools/declarations';
import { realFolder } from '../base/paths';
import type { Database } from '../store/database';
import { fillProfiles, type Profiles } from './profiles';
import { insertRun, readRun, readValues } from './store/runs';
import { codeDigest, loadSnapshot } from './store/snapshots';
import type { StepRow } from './store/steps';
import { STEP_COLUMNS, showStep, toStep } from './views/reading';

const COPIED = `key, kind, label, tool, node, compensating, input_digest, idempotency_key, status, unsafe, turn,
  started_at, finished_at, child_run_id, approved, artifacts, error, input, output`;

const stepsOf = (db: Database, id: string): StepRow[] =>
  db.all(`SELECT ${STEP_COLUMNS}, turn, unsafe, compensating FROM steps WHERE run_id = ? ORDER BY number`, id);

/**
 * The results that a new run takes over. A cancel is not taken over, nor what came of it, and a withdrawn call only
 * if it was withdrawn before any result that will now be obtained afresh.
 */
function carriedSteps(db: Database, id: string, fromStep: number): StepRow[] {
  showStep(db, id, fromStep);
  const cancelTurn = readRun(db, id).cancel_turn ?? Infinity;
  const steps = stepsOf(db, id);
  const firstFresh = steps.reduce(
    (least, { number, turn }) => (number >= fromStep ? Math.min(least, turn ?? Infinity) : least),
    cancelTurn,
  );
  return steps.filter(({ number, turn, status, compensating }) => {
    if (number < 0 || number >= fromStep || turn === null) return false;
    return status === 'cancelled' ? turn < firstFresh : !compensating || turn < cancelTurn;
  });
}

/** A write that failed has changed nothing. A command or an MCP tool that failed has still run. */
const mayHaveHappened = ({ status, tool = '' }: Step): boolean =>
  status !== 'failed' || toolDeclaration(tool)?.ability !== 'write';

export function repeatedEffects(db: Database, id: string, fromStep?: number): Step[] {
  const carried = new Set(fromStep === undefined ? [] : carriedSteps(db, id, fromStep).map(({ number }) => number));
  return stepsOf(db, id)
    .filter(({ number }) => !carried.has(number))
    .flatMap((step) => {
      if (step.child_run_id) return repeatedEffects(db, step.child_run_id);
      return step.unsafe ? [toStep(db, step)].filter(mayHaveHappened) : [];
    });
}

/** Call in a transaction. Consent lasts for one run, so the new one has only `allow` and standing grants. */
export function insertRerun(
  db: Database,
  id: string,
  { fromStep, allow = [], saved }: { fromStep?: number; allow?: Ability[]; saved: Profiles },
): string {
  const { snapshot_id: snapshotId, remote } = readRun(db, id);
  const snapshot = loadSnapshot(db, snapshotId);
  const { terms, input, graph } = readValues(db, id);
  const carried = fromStep === undefined ? [] : carriedSteps(db, id, fromStep);
  const own = { workdir: remote ? terms.workdir : realFolder(terms.workdir), allow, standing: codeDigest(snapshot) };
  const rerunId = insertRun(db, {
    snapshot,
    graph,
    input,
    terms: { ...terms, ...own, ...fillProfiles(terms, saved) },
    remote,
  });
  for (const [index, { number }] of carried.entries()) {
    db.run(
      `INSERT INTO steps (run_id, number, attempt, binding, ${COPIED})
       SELECT ?, ?, 1, json_set(coalesce(binding, '{}'), '$.carriedFrom', run_id), ${COPIED}
       FROM steps WHERE run_id = ? AND number = ?`,
      ...[rerunId, index + 1, id, number],
    );
  }
  db.run(
    `INSERT OR IGNORE INTO run_artifacts
     SELECT run_id, artifact.value ->> 'path' FROM steps, json_each(artifacts) AS artifact WHERE run_id = ?`,
    rerunId,
  );
  return rerunId;
}
