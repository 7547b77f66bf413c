import { isFailure } from '#shared/failure';
import type { LoadedProgram } from '#shared/formats/loaded';
import { LIMITS } from '#shared/limits';
import { withinLimits } from '#shared/within-limits';
import type { ActiveRun } from './calls/call';
import { createSlots } from './calls/slots';
import { createTimers } from './calls/timers';
import { type Conclusion, concludeCancelled, endingByError, interruptedBy } from './endings';
import { openJournal } from './journal';
import type { Ports } from './ports';
import { createReplay } from './replay';
import { createReuse } from './reuse';

/** What a run waits for while none of its calls has anything to do. */
export interface Rest {
  /** When it next has something to do by itself. */
  until: number;
  uncertain: boolean;
  /** Whether it waits for a child that is at work. */
  busy: boolean;
}

/** One spell of driving a run, from the top of its program until it ends or the engine lets go. */
export interface Drive {
  /** Whether it has come out one way or another, and its last call has closed. */
  readonly concluded: boolean;
  /** How it has come out. A cancel can overrule that until it is stored. */
  conclusion(): Conclusion;
  /** Gives nothing while the driver or any call is at work. */
  rest(): Rest | undefined;
  /** Whether the driver was told of a cancel, and is at its own work all the same. */
  readonly ignoresCancel: boolean;
  /** Has it look for whatever has arrived: a reply, a signal, a grant, a cancel or a child's news. */
  wake(): void;
  /** Fails the run, once its effects in flight have ended. */
  fail(error: unknown): void;
  /** Stops its calls, and leaves those that have no result as they are in the journal. */
  drop(conclusion: Conclusion): void;
}

/** The driver starts once this has returned. `onChange` is called whenever it may have concluded or come to rest. */
export function drive(ports: Ports, runId: string, program: LoadedProgram, onChange: () => void): Drive {
  const record = ports.runs.run(runId);
  const { terms, input } = ports.runs.values(runId);
  const journal = openJournal(ports.steps, runId);
  const queues = { slots: createSlots(LIMITS.effectsAtOnce), timers: createTimers() };
  const run: ActiveRun = { ...ports, ...queues, record, terms, program, journal, onParked: onChange };
  const fail = (error: unknown): void => conclude('unwanted', endingByError(error));
  const interrupt = (error: unknown): void => conclude('dropped', interruptedBy(error));
  const replay = createReplay(run, { onChange, onViolation: fail, onFault: interrupt });
  if (terms.past)
    run.reuse = createReuse(run, terms.past.within, { clock: replay.context.clock, lookAgain: replay.lookAgain });
  let reached: { cause: 'unwanted' | 'dropped'; conclusion: Conclusion } | undefined;

  /** The first conclusion stands, unless the run is dropped while its last calls are still open. */
  function conclude(cause: 'unwanted' | 'dropped', conclusion: Conclusion): void {
    if (reached?.cause === 'dropped' || reached?.cause === cause) return;
    reached = { cause, conclusion };
    replay.end(cause);
    onChange();
  }

  async function runDriver(): Promise<void> {
    const { driver, definition, snapshot } = program;
    if (reached) return;
    if (record.cancelling) replay.cancel();
    const output = await driver.drive(replay.context, { ...terms, definition, snapshot, files: ports.files }, input);
    if (reached) return;
    replay.checkComplete();
    conclude('unwanted', { status: 'completed', output: withinLimits(output, 'The output') });
  }

  function onDriverError(error: unknown): void {
    if (reached) return;
    // A driver that got past this point before has met with something outside the program, which may be mended.
    if (replay.replaying || isFailure(error, 'diverged') || isFailure(error, 'worker_unfit')) interrupt(error);
    else fail(error);
  }

  Promise.resolve().then(runDriver).catch(onDriverError);
  return {
    get concluded() {
      return reached !== undefined && replay.open.size === 0;
    },
    conclusion() {
      const own = redacted(reached?.conclusion ?? { status: 'interrupted' }, ports.redact);
      return ports.runs.run(runId).cancelling ? concludeCancelled(own, replay.compensated) : own;
    },
    rest() {
      if (replay.open.size === 0 || !replay.idle) return undefined;
      const rest: Rest = { until: Infinity, uncertain: false, busy: false };
      for (const { parked, wait } of replay.open) {
        if (!parked) return undefined;
        rest.until = Math.min(rest.until, parked.until);
        rest.uncertain ||= wait?.kind === 'uncertain';
        rest.busy ||= parked.busy;
      }
      return rest;
    },
    get ignoresCancel() {
      return replay.open.size === 0 && replay.context.cancelled.aborted;
    },
    wake() {
      if (ports.runs.run(runId).cancelling) replay.cancel();
      for (const call of replay.open) call.wake();
    },
    fail,
    drop: (conclusion) => conclude('dropped', conclusion),
  };
}

function redacted(conclusion: Conclusion, redact: Ports['redact']): Conclusion {
  if (conclusion.status === 'completed') return { ...conclusion, output: redact(conclusion.output ?? null) };
  return { ...conclusion, error: conclusion.error && redact(conclusion.error) };
}
