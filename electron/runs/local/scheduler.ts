import { setTimeout as delay } from 'node:timers/promises';
import { type Failure, type FailureRecord, messageOf, toFailureRecord } from '#shared/failure';
import { alarm } from '../../base/alarm';
import type { Foundation } from '../../foundation';
import type { Ports } from '../core/ports';
import { lineageOf, parentIdOf, rootIdOf } from '../core/records';
import { claim, type Lease, ownerIsGone, renew } from '../store/leases';
import { nextWakeTime, queuedCancels, queuedRuns, runningCount, runningRuns, runsDueBy } from '../store/queue';
import { changeRun, countArrival, findRun, readRun, type StoredRun, unfinishedUnder } from '../store/runs';
import { interrupt } from '../store/transitions';
import { waitsUnder } from '../store/waits';
import { createAnnouncer } from '../views/announce';
import { type Execution, type ExecutionDeps, execute } from './execution';
import { createPastStores } from './pasts';
import { hasRoom, queueWidth } from './room';
import { createWriters, storageFailure } from './writer';

const LEASE_MS = 30_000;
const HEARTBEATS_PER_LEASE = 6;
/** How often runs that are due here look whether another process has made room, or let go of the database. */
const QUEUE_POLL_MS = 250;
/** How long closing waits for a cancel that is under way. */
const CANCEL_GRACE_MS = 5_000;

/** Decides which runs this process drives. */
export interface Scheduler extends Pick<Ports, 'advance' | 'takeUp'> {
  /** Closing is over, and every run of this process has been let go. */
  readonly closed: boolean;
  /** Commits `create`, and drives the run whose id it returns if that is queued. */
  begin(create: () => string): string;
  /** Lets a run past the queue until the returned function is called, for a run that holds its own room while it waits. */
  lendRoom(runId: string): () => void;
  /** Stops the whole tree of a run where it is, as if its host had quit, so that it can be resumed. */
  interrupt(runId: string): Promise<void>;
  /** Finds the runs whose owner has died or gone silent, and marks them interrupted or uncertain. */
  recover(): void;
  /** The same for a reader, who does not wait: while another process writes, it is left for the next time. */
  recoverIfFree(): void;
  /** Why this process had to let go of the run without being able to store that. */
  fault(runId: string): Failure | undefined;
  /** Has a resident host look at the queue once the current transaction is over. */
  lookSoon(): void;
  /** Calls back whenever this process lets go of a run. Returns the function that unsubscribes. */
  onRelease(listener: () => void): () => void;
  close(): Promise<void>;
}

export function createScheduler(
  deps: Foundation & Pick<ExecutionDeps, 'changeLog' | 'files' | 'tools' | 'pinFromCatalog' | 'programs'>,
): Scheduler {
  const { db, events, platform, resident } = deps;
  const leaseMs = Number(deps.env.REPERTOIRE_LEASE_MS) || LEASE_MS;
  const heartbeatMs = leaseMs / HEARTBEATS_PER_LEASE;
  const width = queueWidth(deps.env);
  const active = new Map<string, Execution>();
  /** The runs that this process was asked to drive and had no room for, oldest first. */
  const backlog = new Set<string>();
  const borrowers = new Set<string>();
  const faults = new Map<string, { generation: number; failure: Failure }>();
  const listeners = new Set<() => void>();
  let timer: NodeJS.Timeout | undefined;
  let timerAt = Infinity;
  let renewedAt = Date.now();
  let closed = false;

  function changed(runIds: string[]): void {
    for (const id of runIds) events.changed('runs', id);
  }

  const announce = createAnnouncer(platform);

  const executionDeps: ExecutionDeps = {
    ...deps,
    advance,
    takeUp,
    announce,
    changed,
    writerFor: createWriters(db),
    pastOf: createPastStores(db),
  };

  /** Claims in the transaction of the change itself, so that a run goes on in the process where it was moved. */
  function advance(change: () => string[]): void {
    const { ids, leases } = stored(() => {
      const ids = [...new Set(change().flatMap((id) => lineageOf(readRun(db, id))))];
      for (const id of ids) countArrival(db, id);
      return { ids, leases: ids.flatMap((id) => claimOrQueue(readRun(db, id)) ?? []) };
    });
    // After the caller's own next move, which may be to park the very call that this wakes.
    for (const id of ids) queueMicrotask(() => active.get(id)?.wake());
    for (const lease of leases) launch(lease);
    changed(ids);
  }

  const admits = (run: StoredRun): boolean => borrowers.has(run.id) || hasRoom(db, run, width);

  function claimOrQueue(run: StoredRun): Lease | undefined {
    if (run.remote || run.status === 'running' || run.finishedAt !== undefined) return undefined;
    if (!closed && admits(run)) return claim(db, run.id, Date.now() + leaseMs);
    // A run that closing has interrupted waits for a person's word, as after a crash.
    if (closed && run.status === 'interrupted') return undefined;
    changeRun(db, run.id, { status: 'queued', wakeAt: undefined });
    awaitRoom(run.id);
    return undefined;
  }

  function awaitRoom(id: string): void {
    backlog.add(id);
    lookAt(Date.now() + QUEUE_POLL_MS);
  }

  /** A run that is already queued and has to stay so costs no write. */
  function takeUp(id: string): void {
    const run = readRun(db, id);
    if (run.status === 'queued' && !admits(run)) awaitRoom(id);
    else advance(() => [id]);
  }

  function stored<Result>(work: () => Result): Result {
    try {
      return db.transaction(work);
    } catch (error) {
      throw storageFailure(error);
    }
  }

  function launch(lease: Lease): void {
    const { runId, generation } = lease;
    const parentId = parentIdOf(readRun(db, runId));
    backlog.delete(runId);
    // One that is still here has lost its lease, which this tells it.
    active.get(runId)?.wake();
    faults.delete(runId);
    const execution = execute(executionDeps, lease);
    active.set(runId, execution);
    lookAt(Date.now() + heartbeatMs);
    void execution.done.then((failure) => {
      if (active.get(runId) === execution) active.delete(runId);
      if (failure?.code === 'storage') {
        faults.set(runId, { generation, failure });
        platform.notify({ title: 'A run has stopped', body: failure.message });
      }
      if (parentId) active.get(parentId)?.wake();
      for (const listener of [...listeners]) listener();
      if (resident || failure || backlog.size > 0) lookAt(Date.now() + (failure ? heartbeatMs : 0));
    });
  }

  /** Children come first, since a parent is uncertain when its child is. */
  function orphans(): StoredRun[] {
    return runningRuns(db)
      .filter(({ id, generation }) => active.get(id)?.lease.generation !== generation)
      .filter((run) => faults.get(run.id)?.generation === run.generation || ownerIsGone(run));
  }

  function abandon(run: StoredRun): { run: StoredRun; unknown: boolean } {
    const parentId = parentIdOf(run);
    if (parentId) countArrival(db, parentId);
    return { run, unknown: interrupt(db, run.id, faultOf(run.id)) };
  }

  function recover(): void {
    if (orphans().length === 0) return;
    for (const { run, unknown } of stored(() => orphans().map(abandon))) {
      changed(lineageOf(run));
      active.get(parentIdOf(run) ?? '')?.wake();
      const doubt = unknown && !run.trial && waitsUnder(db, run).find(({ wait }) => wait.kind === 'uncertain');
      if (doubt) announce(run.program, doubt.wait);
    }
    advanceAll(() => queuedCancels(db));
  }

  function recoverIfFree(): void {
    if (orphans().length > 0 && db.isFree()) recover();
  }

  /** A fault is over once any process has claimed the run again. */
  function fault(runId: string): Failure | undefined {
    const known = faults.get(runId);
    return known?.generation === readRun(db, runId).generation ? known.failure : undefined;
  }

  function faultOf(runId: string): FailureRecord | undefined {
    const failure = fault(runId);
    return failure && toFailureRecord(failure);
  }

  /** Looks first without the lock, so that an idle host never writes. */
  function advanceAll(find: () => { id: string }[]): void {
    if (find().length > 0) advance(() => find().map(({ id }) => id));
  }

  /** A resident host serves the whole queue, and any other only the runs that it was asked to drive. */
  function dueRuns(): StoredRun[] {
    const room = width - runningCount(db);
    if (resident) return [...runsDueBy(db, Date.now()), ...queuedRuns(db, room)];
    return [...backlog].slice(0, Math.max(0, room)).map((id) => readRun(db, id));
  }

  function look(): void {
    timerAt = Infinity;
    try {
      if (active.size > 0 && Date.now() - renewedAt >= heartbeatMs / 2) {
        stored(() => [...active.values()].map(({ lease }) => renew(db, lease, Date.now() + leaseMs)));
        renewedAt = Date.now();
      }
      for (const execution of active.values()) execution.wake();
      recoverIfFree();
      for (const id of backlog) if (findRun(db, id)?.status !== 'queued') backlog.delete(id);
      // Waiting for the lock would hold up the window's reads too.
      const isLockedOut = dueRuns().length > 0 && !db.isFree();
      if (!isLockedOut) advanceAll(dueRuns);
      lookAt(isLockedOut ? Date.now() + QUEUE_POLL_MS : nextLook());
    } catch (error) {
      console.error(`Repertoire could not look after its runs, and will try again. ${messageOf(error)}`);
      lookAt(Date.now() + heartbeatMs);
    }
  }

  function nextLook(): number {
    if (backlog.size > 0) return Date.now() + QUEUE_POLL_MS;
    const heartbeat = Date.now() + heartbeatMs;
    if (!resident) return active.size > 0 ? heartbeat : Infinity;
    return Math.min(nextWakeTime(db), runningCount(db) > 0 ? heartbeat : Infinity);
  }

  function lookAt(time: number): void {
    if (closed || time >= timerAt) return;
    clearTimeout(timer);
    timerAt = time;
    timer = alarm(time, look).unref();
  }

  const lookSoon = (): void => lookAt(Date.now());
  const unsubscribe = events.subscribe(({ kind }) => {
    if (kind === 'changed_elsewhere' && (resident || active.size > 0)) lookSoon();
  });
  if (resident) lookSoon();

  async function interruptTree(runId: string): Promise<void> {
    const root = rootIdOf(readRun(db, runId));
    const unfinished = (): string[] =>
      unfinishedUnder(db, readRun(db, root))
        .map(({ id }) => id)
        .reverse();
    const executions = unfinished().flatMap((id) => active.get(id) ?? []);
    for (const execution of executions) execution.quit();
    await Promise.all(executions.map(({ done }) => done));
    // Those that wait for a timer or for room would go on by themselves, and another process loses its lease.
    stored(() => unfinished().map((id) => interrupt(db, id)));
    changed(unfinished());
  }

  async function close(): Promise<void> {
    const cancels = [...active.values()].filter(({ lease }) => readRun(db, lease.runId).cancelling);
    await Promise.race([
      Promise.all(cancels.map(({ done }) => done)),
      delay(CANCEL_GRACE_MS, undefined, { ref: false }),
    ]);
    closed = true;
    unsubscribe();
    clearTimeout(timer);
    const executions = [...active.values()].reverse();
    for (const execution of executions) execution.quit();
    await Promise.all(executions.map(({ done }) => done));
    for (const listener of [...listeners]) listener();
  }

  return {
    get closed() {
      return closed && active.size === 0;
    },
    advance,
    takeUp,
    interrupt: interruptTree,
    lendRoom(runId) {
      borrowers.add(runId);
      return () => borrowers.delete(runId);
    },
    begin(create) {
      let id = '';
      advance(() => {
        id = create();
        return readRun(db, id).status === 'queued' ? [id] : [];
      });
      return id;
    },
    recover,
    recoverIfFree,
    lookSoon,
    close,
    fault,
    onRelease(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
