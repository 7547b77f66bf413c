import { type Failure, toFailureRecord } from '#shared/failure';
import type { Json } from '#shared/json';
import { alarm } from '../../base/alarm';
import type { ActiveRun, Services } from '../core/calls/call';
import { dispatch } from '../core/calls/dispatch';
import { createSession, diverged, type Session } from '../core/session';
import { openJournal } from '../store/journal';
import { type Ending, finish, holds, interrupt, type Lease, suspend } from '../store/leases';
import { openLedger } from '../store/ledger';
import { lineageOf, readRun, readValues } from '../store/runs';
import { loadSnapshot } from '../store/snapshots';
import { leaseLost, storageFailure, type Writer, type WriterEvents } from '../store/writer';
import { withinLimits } from '../values';

/** A driver in another process needs a moment to make the calls that belong beside a parked one. */
const QUIET_MS = 50;
/** A wait this short costs less than a replay, so the driver stays. */
const SHORT_WAIT_MS = 1_000;
/** How long a driver may keep the replay waiting for the next recorded call, or ignore a cancel. */
const PATIENCE_MS = 10_000;

export interface ExecutionServices extends Services {
  writerFor(lease: Lease, events: WriterEvents): Writer;
  changed(runIds: string[]): void;
}

/** One spell of driving a run in this process, from claiming it to letting go. */
export interface Execution {
  readonly lease: Lease;
  /** Resolves once the run is let go: with the cause, if that could not be stored. */
  readonly done: Promise<Failure | undefined>;
  /** Looks for whatever has arrived for the run, and for a takeover. */
  poke(): void;
  /** Lets go of the run as soon as its effects in flight have stopped. */
  quit(): void;
}

export function execute(services: ExecutionServices, lease: Lease): Execution {
  const { db, tools, programs } = services;
  const { runId } = lease;
  const row = readRun(db, runId);
  const lineage = lineageOf(row);
  const writer = services.writerFor(lease, { onCommit: () => services.changed(lineage), onBroken: abort });
  let resolveDone = (_failure?: Failure): void => {};
  const done = new Promise<Failure | undefined>((resolve) => (resolveDone = resolve));
  let session: Session | undefined;
  let nudges = row.nudges;
  let timer: NodeJS.Timeout | undefined;
  let over = false;
  /** What to store once no call is open. */
  let conclusion: { cause: 'unwanted' | 'dropped'; store(): string[] } | undefined;

  async function drive(): Promise<void> {
    const begun = db.get('SELECT 1 FROM steps WHERE run_id = ?', runId);
    if (row.cancelling && !begun) return conclude('dropped', ending({ status: 'cancelled' }));
    const { terms, input } = readValues(db, runId);
    const program = await programs.load(loadSnapshot(db, row.snapshot_id));
    if (over) return;
    const journal = openJournal(db, writer, runId, lineage);
    const run: ActiveRun = {
      ...services,
      ...{ row, lineage, terms, program, journal, writer, ledger: openLedger(db), onParked: review },
      async prepare(request, scope) {
        const prepared = await tools.prepare(request.tool, request.args, scope);
        return { ...prepared, dispatch: (call) => dispatch(call, prepared, request) };
      },
      alarm(time, ring) {
        const timer = alarm(time, ring);
        return () => clearTimeout(timer);
      },
    };
    const started = createSession(run, { onChange: review, onViolation, onFault });
    session = started;
    if (row.cancelling) started.cancel();
    poke();
    const { format, definition, snapshot } = program;
    try {
      const output = await format.drive(started.context, { definition, snapshot, unconfined: terms.unconfined }, input);
      if (started.replaying) onViolation(diverged('it ended before making all the calls in the journal'));
      else conclude('unwanted', ending({ status: 'completed', output: admitOutput(output) }));
    } catch (error) {
      // It got past this point before, so the cause lies outside the program, and the run can be resumed later.
      if (started.replaying) onFault(error);
      else conclude('unwanted', ending(failed(error)));
    }
  }

  const admitOutput = (output: Json): Json => tools.redact(withinLimits(output, 'The output'));

  /** A program that cancels itself gives its reason as data, and that is worth keeping. */
  function failed(cause: unknown): Ending {
    const error = tools.redact(toFailureRecord(cause));
    if (error.code !== 'cancelled') return { status: 'failed', error };
    return { status: 'cancelled', error: error.data === undefined ? undefined : error };
  }

  /** A cancelled run ends as cancelled whatever its driver says, unless its compensation failed. */
  const ending = (own: Ending) => (): string[] => {
    const overruled = readRun(db, runId).cancelling && !(own.status === 'failed' && session?.compensated);
    return finish(db, runId, overruled ? { status: 'cancelled' } : own);
  };

  function onViolation(failure: Failure): void {
    conclude('unwanted', ending(failed(failure)));
  }

  function onFault(error: unknown): void {
    conclude('dropped', () => {
      if (readRun(db, runId).cancelling) return finish(db, runId, { status: 'cancelled' });
      interrupt(db, runId, tools.redact(toFailureRecord(error)));
      return [];
    });
  }

  /** The first conclusion stands, unless the run is dropped while its last calls are still open. */
  function conclude(cause: 'unwanted' | 'dropped', store: () => string[]): void {
    if (over || conclusion?.cause === 'dropped' || conclusion?.cause === cause) return;
    conclusion = { cause, store };
    session?.end(cause);
    review();
  }

  /** When the run next has something to do, if all that it does now is wait. */
  function wakeTime(): number | undefined {
    if (!session || session.open.size === 0 || !session.idle) return undefined;
    let earliest = Infinity;
    for (const { parked } of session.open) {
      if (!parked || parked.busy) return undefined;
      earliest = Math.min(earliest, parked.until);
    }
    return earliest;
  }

  function review(): void {
    clearTimeout(timer);
    if (over) return;
    if (conclusion && !session?.open.size) letGo(conclusion.store);
    else if (session?.open.size) timer = setTimeout(suspendIfQuiet, QUIET_MS);
    else if (session?.replaying && session.awaited) timer = setTimeout(onStalledReplay, PATIENCE_MS);
    else if (session?.context.cancelled.aborted) timer = setTimeout(onIgnoredCancel, PATIENCE_MS);
  }

  const onStalledReplay = (): void => onViolation(diverged('it no longer makes the next call in the journal'));
  const onIgnoredCancel = (): void => conclude('dropped', ending({ status: 'cancelled' }));

  function suspendIfQuiet(): void {
    const wakeAt = wakeTime();
    if (wakeAt !== undefined && wakeAt - Date.now() > SHORT_WAIT_MS) trySuspend(wakeAt);
  }

  /** Whatever arrives raises `nudges` under the same lock, so it is seen here or finds the run suspended. */
  function trySuspend(wakeAt: number): void {
    try {
      const suspended = writer.atomically(() => {
        if (readRun(db, runId).nudges !== nudges) return false;
        suspend(db, runId, wakeAt);
        return true;
      });
      if (suspended) abort();
      else poke();
    } catch (error) {
      abort(storageFailure(error));
    }
  }

  function letGo(store: () => string[]): void {
    try {
      const orphans = writer.atomically(store);
      abort();
      if (orphans.length > 0) services.advance(() => orphans);
    } catch (error) {
      abort(storageFailure(error));
    }
  }

  function abort(failure?: Failure): void {
    if (over) return;
    over = true;
    clearTimeout(timer);
    session?.end('dropped');
    resolveDone(failure);
  }

  function poke(): void {
    if (over) return;
    if (!holds(db, lease)) {
      abort(leaseLost());
      return;
    }
    const current = readRun(db, runId);
    if (!session || current.nudges === nudges) return;
    nudges = current.nudges;
    if (current.cancelling) session.cancel();
    for (const call of session.open) call.wake();
  }

  function quit(): void {
    const wakeAt = wakeTime();
    if (wakeAt !== undefined) trySuspend(wakeAt);
    conclude('dropped', () => {
      interrupt(db, runId);
      return [];
    });
  }

  // Later, so that the caller has this execution on its books before anything happens.
  queueMicrotask(() => drive().catch(onFault));
  return { lease, done, poke, quit };
}
