import { setTimeout as delay } from 'node:timers/promises';
import { type Failure, type FailureRecord, messageOf, toFailureRecord } from '#shared/failure';
import { alarm } from '../../base/alarm';
import type { Foundation } from '../../foundation';
import type { Services } from '../core/calls/call';
import { claim, interrupt, type Lease, ownerIsGone, renew } from '../store/leases';
import { lineageOf, type RunRow, readRun } from '../store/runs';
import { waitsUnder } from '../store/waits';
import { createWriters, storageFailure } from '../store/writer';
import { createAnnouncer } from '../views/announce';
import { type Execution, type ExecutionServices, execute } from './execution';

const LEASE_MS = 30_000;
const HEARTBEATS_PER_LEASE = 6;
/** A backlog of queued runs is taken up no faster than this many at a time. */
const QUEUE_WIDTH = 64;
/** How long closing waits for a cancel that is under way. */
const CANCEL_GRACE_MS = 5_000;

/** Decides which runs this process drives. */
export interface Scheduler extends Pick<Services, 'advance'> {
  /** Closing is over, and every run of this process has been let go. */
  readonly closed: boolean;
  /** Commits `create`, and drives the run whose id it returns if that is queued. */
  begin(create: () => string): string;
  /** Finds the runs whose owner has died or gone silent, and marks them interrupted or uncertain. */
  recover(): void;
  /** Why this process had to let go of the run without being able to store that. */
  fault(runId: string): Failure | undefined;
  /** Has a resident host look at the queue once the current transaction is over. */
  lookSoon(): void;
  /** Calls back whenever this process lets go of a run. Returns the function that unsubscribes. */
  onRelease(listener: () => void): () => void;
  close(): Promise<void>;
}

export function createScheduler(deps: Foundation & Pick<Services, 'tools' | 'pinFromCatalog' | 'programs'>): Scheduler {
  const { db, events, platform, resident } = deps;
  const leaseMs = Number(deps.env.REPERTOIRE_LEASE_MS) || LEASE_MS;
  const heartbeatMs = leaseMs / HEARTBEATS_PER_LEASE;
  const active = new Map<string, Execution>();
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

  const services: ExecutionServices = { ...deps, advance, announce, changed, writerFor: createWriters(db) };

  /** Claims in the transaction of the change itself, so that a run goes on in the process where it was moved. */
  function advance(change: () => string[]): void {
    const { ids, leases } = stored(() => {
      const ids = [...new Set(change().flatMap((id) => lineageOf(readRun(db, id))))];
      for (const id of ids) db.run('UPDATE runs SET nudges = nudges + 1 WHERE id = ?', id);
      return {
        ids,
        leases: ids.flatMap((id) => (closed ? leaveQueued(id) : (claim(db, id, Date.now() + leaseMs) ?? []))),
      };
    });
    // After the caller's own next move, which may be to park the very call that this wakes.
    for (const id of ids) queueMicrotask(() => active.get(id)?.poke());
    for (const lease of leases) launch(lease);
    changed(ids);
  }

  function leaveQueued(id: string): Lease[] {
    db.run(
      "UPDATE runs SET status = 'queued' WHERE id = ? AND status IN ('waiting', 'uncertain') AND remote IS NULL",
      id,
    );
    return [];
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
    const { parent_id: parentId } = readRun(db, runId);
    // One that is still here has lost its lease, which this tells it.
    active.get(runId)?.poke();
    faults.delete(runId);
    const execution = execute(services, lease);
    active.set(runId, execution);
    lookAt(Date.now() + heartbeatMs);
    void execution.done.then((failure) => {
      if (active.get(runId) === execution) active.delete(runId);
      if (failure?.code === 'storage') {
        faults.set(runId, { generation, failure });
        platform.notify({ title: 'A run has stopped', body: failure.message });
      }
      if (parentId) active.get(parentId)?.poke();
      for (const listener of [...listeners]) listener();
      if (resident || failure) lookAt(Date.now() + (failure ? heartbeatMs : 0));
    });
  }

  function orphans(): RunRow[] {
    // Children first, since a parent is uncertain when its child is.
    const running = db.all<Pick<RunRow, 'id' | 'generation'>>(
      "SELECT id, generation FROM runs WHERE status = 'running' AND remote IS NULL ORDER BY position DESC",
    );
    return running
      .filter(({ id, generation }) => active.get(id)?.lease.generation !== generation)
      .map(({ id }) => readRun(db, id))
      .filter((run) => faults.get(run.id)?.generation === run.generation || ownerIsGone(run));
  }

  function recover(): void {
    if (orphans().length === 0) return;
    const found = stored(() => orphans().map((run) => ({ run, unknown: interrupt(db, run.id, faultOf(run.id)) })));
    for (const { run, unknown } of found) {
      changed(lineageOf(run));
      if (run.parent_id) active.get(run.parent_id)?.poke();
      const doubt = unknown && waitsUnder(db, run).find(({ wait }) => wait.kind === 'uncertain');
      if (doubt) announce(run.program, doubt.wait);
    }
    advanceAll(() => db.all("SELECT id FROM runs WHERE status = 'queued' AND remote IS NULL AND cancelling"));
  }

  /** It is past once any process has claimed the run again. */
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

  const dueRuns = (): { id: string }[] => [
    ...db.all<RunRow>("SELECT id FROM runs WHERE status IN ('waiting', 'uncertain') AND wake_at <= ?", Date.now()),
    ...db.all<RunRow>(
      "SELECT id FROM runs WHERE status = 'queued' AND remote IS NULL ORDER BY position LIMIT ?",
      Math.max(0, QUEUE_WIDTH - active.size),
    ),
  ];

  function look(): void {
    timerAt = Infinity;
    try {
      if (active.size > 0 && Date.now() - renewedAt >= heartbeatMs / 2) {
        stored(() => [...active.values()].map(({ lease }) => renew(db, lease, Date.now() + leaseMs)));
        renewedAt = Date.now();
      }
      for (const execution of active.values()) execution.poke();
      recover();
      if (resident) advanceAll(dueRuns);
      lookAt(nextLook());
    } catch (error) {
      console.error(`Repertoire could not look after its runs, and will try again. ${messageOf(error)}`);
      lookAt(Date.now() + heartbeatMs);
    }
  }

  function nextLook(): number {
    const heartbeat = Date.now() + heartbeatMs;
    if (!resident) return active.size > 0 ? heartbeat : Infinity;
    const next = db.get<{ at: number | null }>(
      "SELECT min(wake_at) AS at FROM runs WHERE status IN ('waiting', 'uncertain')",
    );
    const running = db.get("SELECT 1 FROM runs WHERE status = 'running' AND remote IS NULL");
    return Math.min(next?.at ?? Infinity, running ? heartbeat : Infinity);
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
    begin(create) {
      let id = '';
      advance(() => {
        id = create();
        return readRun(db, id).status === 'queued' ? [id] : [];
      });
      return id;
    },
    recover,
    lookSoon,
    close,
    fault,
    onRelease(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
