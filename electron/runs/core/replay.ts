import { digestOf } from '#shared/digest';
import { Failure } from '#shared/failure';
import { type Json, nestsDeeperThan } from '#shared/json';
import { LIMITS } from '#shared/limits';
import { inputDigestOf } from '#shared/reuse/past';
import type { Place, RunContext } from '#shared/run-context';
import { tooManyCalls, withinLimits } from '#shared/within-limits';
import { type ActiveRun, type OpenCall, openCall } from './calls/call';
import { outcomeFor } from './calls/outcome';
import { type CallRequest, createContext } from './context';
import { diverged, firstDifference } from './divergence';
import type { CallIdentity } from './journal';
import { type Call, isSameCall, mayBeAdded, mayBeLeftOut } from './matching';
import { nameCall } from './naming';
import type { StopCause } from './ports';
import { readRecording } from './recording';
import type { Outcome, RecordedCall } from './records';
import { stopsTrial } from './trial';
import { createTurns, type Turns } from './turns';

/** The calls of one driver, from the top of its program: first those in the journal, then new ones. */
export interface Replay {
  readonly context: RunContext;
  readonly open: ReadonlySet<OpenCall>;
  /** Whether the driver has yet to reach the end of the journal. */
  readonly replaying: boolean;
  readonly idle: boolean;
  /** Whether the driver has made a compensating call. */
  readonly compensated: boolean;
  /** Throws when the journal has a call that the driver was bound to make and has not. */
  checkComplete(): void;
  lookAgain: Turns['lookAgain'];
  /** Tells the driver that the run is cancelled, in a turn of its own. */
  cancel(): void;
  /** The driver gets no more results. Its open calls are stopped, and their outcomes still journaled. */
  end(cause: 'unwanted' | 'dropped'): void;
}

export interface ReplayEvents {
  /** The calls may have come to rest. */
  onChange(): void;
  /** The program broke a rule or a limit, and fails. */
  onViolation(failure: Failure): void;
  /** The run cannot go on for now. */
  onFault(error: unknown): void;
}

/** A call for which the journal has no result in any turn. */
interface NewCall extends Call {
  place: Place;
  request: CallRequest;
  madeAfterTurn?: number;
  deliver(outcome: Outcome, turn: number | undefined, time: number): void;
}

export function createReplay(run: ActiveRun, events: ReplayEvents): Replay {
  const { journal, record, redact } = run;
  const dropped = new AbortController();
  const cancelled = new AbortController();
  const unstarted = new Set<NewCall>();
  const open = new Set<OpenCall>();
  const keys = new Set<string>();
  const origins = new Set<string>();
  const { byTurn, times, awaitsChild, passedOver } = readRecording(journal.recorded);
  const turns = createTurns({
    recorded: [...byTurn.keys(), ...(record.cancelTurn === undefined ? [] : [record.cancelTurn])],
    isOptional(turn) {
      const call = byTurn.get(turn);
      return !call || mayBeLeftOut(call, origins);
    },
    defer: run.defer,
    onIdle: () => guarded(onIdle),
  });
  let cancelling = record.cancelTurn !== undefined;
  let ended: 'unwanted' | 'dropped' | undefined;
  let awaited = 0;
  /** Of the latest result that the driver was given in a turn. */
  let latest = { turn: 0, time: 0 };
  let compensated = false;
  if (record.cancelTurn !== undefined) turns.replay(record.cancelTurn, () => cancelled.abort());

  function guarded(action: () => void): void {
    try {
      action();
    } catch (error) {
      events.onFault(error);
    }
  }

  function submit(place: Place, request: CallRequest): Promise<Json> {
    const result = new Promise<Json>((resolve, reject) => {
      if (ended) return;
      // Room for the envelope in which a child's input or a question's details travel.
      if (nestsDeeperThan(request.input, LIMITS.nesting + 2)) withinLimits(request.input, 'An argument');
      const broken = violation(place.key);
      if (broken) return events.onViolation(broken);
      const { kind, tool, input } = request;
      const call = { kind, tool, input, originDigest: place.origin === undefined ? undefined : digestOf(place.origin) };
      const recorded = journal.recorded.get(place.key);
      if (recorded && !isSameCall(recorded, call)) return events.onFault(mismatch(recorded, place, request));

      if (call.originDigest) origins.add(call.originDigest);
      compensated ||= place.compensating === true;
      awaited++;
      const deliver: NewCall['deliver'] = ({ value = null, error }, turn, time) => {
        awaited--;
        if (turn) latest = { turn: Math.max(latest.turn, turn), time: Math.max(latest.time, time) };
        if (error) reject(Failure.from(error));
        else resolve(value);
      };
      if (recorded?.turn) {
        const { turn, number } = recorded;
        return turns.replay(turn, () => guarded(() => deliver(journal.outcome(number), turn, times.get(turn) ?? 0)));
      }
      const fresh = { ...call, place, request, deliver, ...(place.queued && { madeAfterTurn: latest.turn }) };
      unstarted.add(fresh);
      turns.afterReplay(() => start(fresh));
    });
    // A driver may leave a call behind, and its rejection must not take the host down.
    result.catch(() => {});
    return result;
  }

  function work<Result>(action: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) =>
      turns.work(async () => {
        const ending = Promise.resolve().then(action).then(resolve, reject);
        cutIn();
        await ending;
      }),
    );
  }

  /**
   * A cancel does not wait for the driver's own work, which may be long. Ending the run closes the calls that the driver
   * has not come to again. Only a child needs its call, which stays until the child has compensated.
   */
  function cutIn(): void {
    if (cancelling && turns.working && (turns.live || !awaitsChild)) cancelled.abort();
  }

  function violation(key: string): Failure | undefined {
    if (keys.has(key)) return new Failure('duplicate_call', `The program made two calls under the key "${key}".`);
    return keys.add(key).size + passedOver > LIMITS.callsPerRun ? tooManyCalls() : undefined;
  }

  const labelOf = (place: Place, request: CallRequest): string => nameCall(place, request, redact).label;

  const nameOf = ({ number }: RecordedCall): string =>
    `${number > 0 ? `step ${number}` : 'a background step'} (${run.steps.step(number).label})`;

  function mismatch(recorded: RecordedCall, place: Place, request: CallRequest): Failure {
    if (recorded.kind !== request.kind || recorded.tool !== request.tool) {
      return diverged(`in place of ${nameOf(recorded)} comes "${labelOf(place, request)}"`);
    }
    const difference = firstDifference(journal.input(recorded.number), redact(request.input));
    return diverged(`${nameOf(recorded)} has other arguments`, difference);
  }

  function checkComplete(): void {
    const missing = byTurn.get(turns.firstMissing() ?? Number.NaN);
    if (!missing) return;
    const [instead] = unstarted;
    const sequel = instead ? `waits for "${labelOf(instead.place, instead.request)}"` : 'ends';
    throw diverged(`the program ${sequel} without having come to ${nameOf(missing)}`);
  }

  /** When the driver waits and has not asked for the next recorded result, it has changed. Allow that if it is harmless. */
  function onIdle(): void {
    if (!ended && run.reuse?.advance()) turns.lookAgain();
    else if (!ended && turns.replaying && awaited > 0 && open.size === 0) {
      const added = [...unstarted].find(mayBeAdded);
      if (added) start(added);
      else if (!turns.skipAhead()) checkComplete();
    }
    events.onChange();
  }

  function causeToStop({ compensating, withdraw }: Place): StopCause | undefined {
    if (ended === 'dropped') return ended;
    // A call that is added to the journal before the turn of the cancel belongs to the time before it.
    const isCancelled = turns.replaying ? cancelled.signal.aborted : cancelling;
    if (isCancelled && !compensating) return 'cancelled';
    return withdraw?.aborted ? 'withdrawn' : ended;
  }

  function review(call: OpenCall): void {
    const cause = causeToStop(call.place);
    if (cause && cause !== call.stopped) call.stop(cause);
  }

  function start(call: NewCall): void {
    if (unstarted.delete(call)) perform(call).catch(events.onFault);
  }

  async function perform(fresh: NewCall): Promise<void> {
    const { place, request } = fresh;
    const call = openCall(run, place, identify(fresh));
    const onWithdraw = (): void => review(call);
    place.withdraw?.addEventListener('abort', onWithdraw);
    open.add(call);
    review(call);
    try {
      const outcome = await (run.reuse?.outcomeFor(call, request) ?? outcomeFor(run, call, request.perform));
      if (!outcome) return;
      if (outcome.error && stopsTrial(run.terms, outcome)) events.onViolation(Failure.from(outcome.error));
      const turn: number | undefined = ended ? undefined : queueResult(() => fresh.deliver(outcome, turn, time));
      const time = call.close(outcome, turn);
    } finally {
      run.slots.leave(call);
      place.withdraw?.removeEventListener('abort', onWithdraw);
      open.delete(call);
      if (ended) events.onChange();
    }
  }

  /** Returns the result's turn. A call that was added mid-journal gets none, and each replay finds it as the first did. */
  function queueResult(deliver: () => void): number | undefined {
    return turns.replaying ? void turns.outOfTurn(deliver) : turns.next(deliver);
  }

  function identify(call: NewCall): CallIdentity {
    const { kind, tool, originDigest, madeAfterTurn, place, request } = call;
    const { key, node, topic, compensating = false, background = false } = place;
    return {
      ...{ key, kind, tool, node, topic, compensating, background, madeAfterTurn, ...nameCall(place, request, redact) },
      ...{ input: redact(call.input), inputDigest: inputDigestOf(call), originDigest, startedAt: request.startedAt },
      idempotencyKey: request.idempotencyKey ?? `${record.id}:${key}`,
    };
  }

  return {
    context: createContext(
      run,
      { dropped: dropped.signal, cancelled: cancelled.signal, clock: () => latest.time, work },
      submit,
    ),
    open,
    get replaying() {
      return turns.replaying;
    },
    get idle() {
      return turns.idle;
    },
    get compensated() {
      return compensated;
    },
    checkComplete,
    lookAgain: turns.lookAgain,
    cancel() {
      if (cancelling) return;
      cancelling = true;
      if (!ended) run.steps.recordCancel(turns.next(() => cancelled.abort()));
      for (const call of open) review(call);
      cutIn();
    },
    end(cause) {
      if (ended !== 'dropped') ended = cause;
      turns.stop();
      for (const call of open) review(call);
      dropped.abort();
    },
  };
}
