import { type Failure, toFailureRecord } from '#shared/failure';
import { alarm } from '../../base/alarm';
import { machineSurroundings } from '../../base/surroundings';
import type { ChangeLog } from '../../changes';
import type { Files } from '../../files';
import { lastSignIn } from '../../foundation/sign-ins';
import type { Database } from '../../store/database';
import { loadSnapshot } from '../../store/snapshots';
import type { Tools } from '../../tools';
import { dispatch } from '../core/calls/dispatch';
import { type Drive, drive } from '../core/drive';
import { CANCELLED, type Conclusion, concludeCancelled } from '../core/endings';
import type { PastStore, Ports, ReadyEffect } from '../core/ports';
import { lineageOf, parentIdOf, rootIdOf } from '../core/records';
import { holds, type Lease } from '../store/leases';
import { countArrival, readRun } from '../store/runs';
import { hasSteps } from '../store/steps';
import { finish, interrupt, suspend } from '../store/transitions';
import { withChanges } from './changes';
import { journalStore, runStore } from './stores';
import { leaseLost, storageFailure, type Writer, type WriterEvents } from './writer';

/** A driver in another process needs a moment to make the calls that belong beside a parked one. */
const QUIET_MS = 50;
/** A wait this short costs less than a replay, so the driver stays. */
const SHORT_WAIT_MS = 1_000;
/** How long a driver may ignore a cancel. */
const PATIENCE_MS = 10_000;

export interface ExecutionDeps extends Pick<Ports, 'programs' | 'pinFromCatalog' | 'advance' | 'takeUp' | 'announce'> {
  db: Database;
  changeLog: Pick<ChangeLog, 'recorderFor'>;
  files: Pick<Files, 'ofRun'>;
  tools: Pick<Tools, 'prepare' | 'redact'>;
  pastOf(rootId: string): PastStore;
  writerFor(lease: Lease, events: WriterEvents): Writer;
  changed(runIds: string[]): void;
}

/** A run in this process, from claiming it to letting go. */
export interface Execution {
  readonly lease: Lease;
  /** Resolves once the run is let go: with the cause, if that could not be stored. */
  readonly done: Promise<Failure | undefined>;
  /** Looks for whatever has arrived for the run, and for a takeover. */
  wake(): void;
  /** Lets go of the run as soon as its effects in flight have stopped. */
  quit(): void;
}

export function execute(deps: ExecutionDeps, lease: Lease): Execution {
  const { db, tools, programs } = deps;
  const { runId } = lease;
  const run = readRun(db, runId);
  const writer = deps.writerFor(lease, { onCommit: () => deps.changed(lineageOf(run)), onBroken: leave });
  let resolveDone = (_failure?: Failure): void => {};
  const done = new Promise<Failure | undefined>((resolve) => (resolveDone = resolve));
  let driving: Drive | undefined;
  let arrivals = run.arrivals;
  let timer: NodeJS.Timeout | undefined;
  let over = false;

  const files = deps.files.ofRun(rootIdOf(run));
  const recorder = deps.changeLog.recorderFor(runId, writer.defer);
  const ports: Ports = {
    ...deps,
    files,
    runs: runStore(db),
    steps: journalStore(db, writer, run),
    past: () => deps.pastOf(rootIdOf(run)),
    redact: tools.redact,
    surroundings: machineSurroundings,
    async prepare(request, scope) {
      const prepared = await tools.prepare(request.tool, request.args, { ...scope, files });
      const effect: ReadyEffect = { ...prepared, dispatch: (call) => dispatch(call, prepared, request) };
      return scope.trial ? effect : withChanges(effect, recorder);
    },
    // The process that signs in later stores the reply.
    watchSignIn(wait, found) {
      const at = lastSignIn(db, wait);
      if (at > wait.lapse.after) found(at);
    },
    alarm(time, ring) {
      const ringing = alarm(time, ring);
      return () => clearTimeout(ringing);
    },
    defer: (action) => void setImmediate(action),
  };

  async function start(): Promise<void> {
    if (run.cancelling && !hasSteps(db, runId)) return drop(CANCELLED);
    const program = await programs.load(loadSnapshot(db, run.snapshotId));
    if (!over) driving = drive(ports, runId, program, review);
  }

  function drop(conclusion: Conclusion): void {
    if (driving) driving.drop(conclusion);
    else letGo(() => store(readRun(db, runId).cancelling ? concludeCancelled(conclusion, false) : conclusion));
  }

  function review(): void {
    clearTimeout(timer);
    if (over || !driving) return;
    const { conclusion } = driving;
    // Asked for under the lock, since a cancel may overrule it until then.
    if (driving.concluded) letGo(() => store(conclusion()));
    else if (driving.ignoresCancel) timer = setTimeout(drop, PATIENCE_MS, CANCELLED);
    else timer = setTimeout(suspendUnless, QUIET_MS, SHORT_WAIT_MS);
  }

  /** Suspends a run that only waits, unless it has something to do within `ms`. */
  function suspendUnless(ms: number): void {
    const rest = driving?.rest();
    if (!rest || rest.busy || rest.until - Date.now() <= ms) return;
    letGo(() => {
      // Whatever arrives is counted under the same lock, so it is seen here or finds the run suspended.
      if (readRun(db, runId).arrivals !== arrivals) return undefined;
      suspend(db, runId, rest.until);
      return [];
    });
  }

  function store(conclusion: Conclusion): string[] {
    if (conclusion.status !== 'interrupted') return finish(db, runId, conclusion);
    interrupt(db, runId, conclusion.error);
    return [];
  }

  /** `release` gives the children that now have a cancel to carry out, or nothing if the run is to go on after all. */
  function letGo(release: () => string[] | undefined): void {
    if (over) return;
    try {
      const orphans = writer.atomically(() => {
        const cancelled = release();
        const parentId = parentIdOf(run);
        if (cancelled && parentId) countArrival(db, parentId);
        return cancelled;
      });
      if (orphans) leave();
      else wake();
      if (orphans?.length) deps.advance(() => orphans);
    } catch (error) {
      leave(storageFailure(error));
    }
  }

  function leave(failure?: Failure): void {
    if (over) return;
    over = true;
    clearTimeout(timer);
    driving?.drop({ status: 'interrupted' });
    void recorder.close();
    resolveDone(failure);
  }

  function wake(): void {
    if (!over && !holds(db, lease)) leave(leaseLost());
    if (over) return;
    const current = readRun(db, runId).arrivals;
    if (!driving || current === arrivals) return;
    arrivals = current;
    driving.wake();
  }

  function quit(): void {
    suspendUnless(-Infinity);
    drop({ status: 'interrupted' });
  }

  // Later, so that the caller knows of this execution before anything happens.
  queueMicrotask(() =>
    start().catch((error) => drop({ status: 'interrupted', error: tools.redact(toFailureRecord(error)) })),
  );
  return { lease, done, wake, quit };
}
