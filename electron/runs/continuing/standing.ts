// Whether a run may be continued now, and what becomes of it then.
import { Failure } from '#shared/failure';
import type { Database } from '../../store/database';
import { BUILT_IN } from '../built-in';
import { familyOf, joinFamily, supersede } from '../store/families';
import { readRun, readValues, type StoredRun, unfinishedUnder } from '../store/runs';
import { finish } from '../store/transitions';
import { waitsUnder } from '../store/waits';

const notContinuable = ({ id: runId }: StoredRun, message: string): Failure =>
  new Failure('not_continuable', message, { data: { runId } });

function obstacleIn(db: Database, member: StoredRun, run: StoredRun): string | undefined {
  if (waitsUnder(db, member).some(({ wait }) => wait.kind === 'uncertain'))
    return 'has a call that may or may not have happened. Resolve that first.';
  const isStopped = member.status === 'interrupted';
  if (isStopped && member.id !== run.id) return 'is interrupted. Continue that one, or cancel it first.';
  const going = unfinishedUnder(db, member).find(({ status }) => !isStopped || status === 'running');
  return going && `is still ${going.status}. Let it end, or cancel it, first.`;
}

/** Gives its family. Throws while any of those could still do something, or nobody knows what one did. */
export function requireContinuable(db: Database, id: string): StoredRun[] {
  const run = readRun(db, id);
  if (run.trial) throw notContinuable(run, `Run ${id} was a trial. Start the program itself to run it for real.`);
  if (run.format === BUILT_IN)
    throw notContinuable(run, `Run ${id} ran Repertoire's own code, and not a program. Rerun it instead.`);
  const family = familyOf(db, id);
  for (const member of family) {
    const obstacle = obstacleIn(db, member, run);
    const who = member.id === id ? `Run ${id}` : `Run ${member.id}, which shares its work with run ${id},`;
    if (obstacle) throw notContinuable(member, `${who} ${obstacle}`);
  }
  return family;
}

const stateOf = (family: StoredRun[]): string =>
  family.map(({ id, generation, finishedAt }) => `${id} ${generation} ${finishedAt}`).join();

/**
 * Makes the new run the only one of its family that can go on. Call within the transaction that stores it, with the
 * family as it was when its past was read: if another process has got in between, this one starts nothing.
 */
export function succeed(db: Database, id: string, family: StoredRun[], newId: string): void {
  const current = requireContinuable(db, id);
  const newest = current.at(-1) as StoredRun;
  if (stateOf(current) !== stateOf(family))
    throw notContinuable(newest, `Run ${newest.id} has just gone on with the same work. Look at that first.`);
  // Not by a cancel, whose compensation would take back the very effects that are now reused.
  for (const { id: open } of unfinishedUnder(db, readRun(db, id)).toReversed())
    finish(db, open, { status: 'cancelled', error: readValues(db, open).error });
  joinFamily(db, newId, id);
  supersede(db, newId);
}
