import { Failure, isFailure, toFailureRecord } from '#shared/failure';
import { type Json, nestsDeeperThan } from '#shared/json';
import { LIMITS } from '#shared/limits';
import type { Place, RunContext } from '#shared/run-context';
import type { CallIdentity } from '../store/journal';
import { type Outcome, outcomeOf } from '../store/steps';
import { digestOf, withinLimits } from '../values';
import { type ActiveRun, type OpenCall, openCall, type StopCause } from './calls/call';
import { type CallRequest, createContext } from './context';
import { createTurns } from './turns';

/** Failures of a run's surroundings and not of the call. They are never recorded as a result or shown to a driver. */
const ENGINE_FAULTS = new Set(['storage', 'lease_lost', 'stalled', 'missing_workdir']);

/** The calls of one driver, from the top of its program: first those in the journal, then new ones. */
export interface Session {
  readonly context: RunContext;
  readonly open: ReadonlySet<OpenCall>;
  readonly replaying: boolean;
  readonly idle: boolean;
  /** Whether the driver awaits any call. */
  readonly awaited: boolean;
  /** Whether the driver has made a compensating call. */
  readonly compensated: boolean;
  /** Tells the driver that the run is cancelled, in a turn of its own. */
  cancel(): void;
  /** The driver gets no more results. Its open calls are stopped, and their outcomes still journaled. */
  end(cause: 'unwanted' | 'dropped'): void;
}

export interface SessionEvents {
  /** The session may have come to rest. */
  onChange(): void;
  /** The driver broke the rules of replay, or a limit. */
  onViolation(failure: Failure): void;
  onFault(error: unknown): void;
}

export function diverged(detail: string): Failure {
  const remedy = 'Nothing was repeated. A program must make the same calls whenever it gets the same results.';
  return new Failure('diverged', `The program did not replay as it first ran: ${detail}. ${remedy}`);
}

export function createSession(run: ActiveRun, events: SessionEvents): Session {
  const { journal, row, tools } = run;
  const dropped = new AbortController();
  const cancelled = new AbortController();
  const open = new Set<OpenCall>();
  const keys = new Set<string>();
  const recordedTurns = [row.cancel_turn, ...[...journal.recorded.values()].map(({ turn }) => turn)];
  const turns = createTurns(
    recordedTurns.filter((turn) => turn !== null),
    events.onChange,
  );
  let cancelling = row.cancel_turn !== null;
  let ended: 'unwanted' | 'dropped' | undefined;
  let awaited = 0;
  let compensated = false;
  if (row.cancel_turn !== null) turns.replay(row.cancel_turn, () => cancelled.abort());

  function violation({ key }: Place, { kind, label, input }: CallRequest, inputDigest: string): Failure | undefined {
    if (keys.has(key)) return new Failure('duplicate_call', `The program made two calls under the key "${key}".`);
    if (keys.add(key).size > LIMITS.callsPerRun) {
      return new Failure(
        'too_many_calls',
        `The run reached the limit of ${LIMITS.callsPerRun.toLocaleString('en')} calls.`,
      );
    }
    const recorded = journal.recorded.get(key);
    if (!recorded || (recorded.kind === kind && recorded.input_digest === inputDigest)) return undefined;
    const now = `${kind} "${label}" with ${JSON.stringify(tools.redact(input)).slice(0, 200)}`;
    return diverged(`the call at "${key}" is now ${now}, which is not what step ${recorded.number} records`);
  }

  function submit(place: Place, request: CallRequest): Promise<Json> {
    const result = new Promise<Json>((resolve, reject) => {
      if (ended) return;
      // Room for the envelope in which a child's input or a question's details travel.
      if (nestsDeeperThan(request.input, LIMITS.nesting + 2)) withinLimits(request.input, 'An argument');
      const inputDigest = digestOf([request.tool ?? null, request.input]);
      const broken = violation(place, request, inputDigest);
      if (broken) return events.onViolation(broken);
      compensated ||= place.compensating === true;
      awaited++;
      const deliver = ({ value = null, error }: Outcome): void => {
        awaited--;
        if (error) reject(Failure.from(error));
        else resolve(value);
      };
      const recorded = journal.recorded.get(place.key);
      if (recorded?.turn) turns.replay(recorded.turn, () => guarded(() => deliver(journal.outcome(recorded))));
      else
        turns.afterReplay(() => perform(identify(place, request, inputDigest), request, deliver).catch(events.onFault));
    });
    // A driver may leave a call behind, and its rejection must not take the host down.
    result.catch(() => {});
    return result;
  }

  function guarded(action: () => void): void {
    try {
      action();
    } catch (error) {
      events.onFault(error);
    }
  }

  function identify(place: Place, request: CallRequest, inputDigest: string): CallIdentity {
    const { kind, tool, idempotencyKey = `${row.id}:${place.key}` } = request;
    const label = tools.redact(place.label ?? request.label);
    return { place, kind, label, tool, input: tools.redact(request.input), inputDigest, idempotencyKey };
  }

  function causeToStop({ compensating, withdraw }: Place): StopCause | undefined {
    if (ended === 'dropped') return ended;
    if (cancelling && !compensating) return 'cancelled';
    return withdraw?.aborted ? 'withdrawn' : ended;
  }

  function review(call: OpenCall): void {
    const cause = causeToStop(call.identity.place);
    if (cause && cause !== call.stopped) call.stop(cause);
  }

  async function perform(
    identity: CallIdentity,
    request: CallRequest,
    deliver: (outcome: Outcome) => void,
  ): Promise<void> {
    const call = openCall(run, identity);
    const onWithdraw = (): void => review(call);
    identity.place.withdraw?.addEventListener('abort', onWithdraw);
    open.add(call);
    review(call);
    try {
      const outcome = await outcomeFor(call, request);
      if (outcome) call.close(outcome, ended ? undefined : turns.next(() => deliver(outcome)));
    } finally {
      identity.place.withdraw?.removeEventListener('abort', onWithdraw);
      open.delete(call);
      if (ended) events.onChange();
    }
  }

  /** Gives nothing when the call is left for the run's next owner. */
  async function outcomeFor(call: OpenCall, request: CallRequest): Promise<Outcome | undefined> {
    const { previous } = call;
    try {
      // It ended after its driver had gone, so it has a result but no turn yet.
      if (previous?.status === 'completed' || previous?.status === 'failed') return outcomeOf(previous);
      // An effect or a child that had begun must be accounted for, even if it is no longer wanted.
      if (!previous?.unsafe && !previous?.child_run_id) call.throwIfStopped();
      return fitForJournal(await request.perform(call), call.identity);
    } catch (error) {
      if (!isFailure(error) || ENGINE_FAULTS.has(error.code)) throw error;
      return error.code === 'dropped' ? undefined : { error: tools.redact(toFailureRecord(error)) };
    }
  }

  function fitForJournal({ value, error, ...rest }: Outcome, { kind, label }: CallIdentity): Outcome {
    if (error) return { ...rest, error: tools.redact(error) };
    // A child's output was checked when the child ended.
    return { ...rest, value: kind === 'child' ? value : tools.redact(withinLimits(value, `The result of "${label}"`)) };
  }

  return {
    context: createContext(run, { dropped: dropped.signal, cancelled: cancelled.signal }, submit),
    open,
    get replaying() {
      return turns.replaying;
    },
    get idle() {
      return turns.idle;
    },
    get awaited() {
      return awaited > 0;
    },
    get compensated() {
      return compensated;
    },
    cancel() {
      if (cancelling) return;
      cancelling = true;
      if (!ended) journal.recordCancel(turns.next(() => cancelled.abort()));
      for (const call of open) review(call);
    },
    end(cause) {
      if (ended !== 'dropped') ended = cause;
      turns.stop();
      for (const call of open) review(call);
      dropped.abort();
    },
  };
}
