import type { Step } from '#shared/contract/runs';
import { isFailure, toFailureRecord } from '#shared/failure';
import type { Json } from '#shared/json';
import { type CallKind, noteCall, SURROUNDINGS_CALL } from '#shared/reuse/past';
import type { Place, RunContext } from '#shared/run-context';
import type { ActiveRun, OpenCall } from './calls/call';
import { callChild } from './calls/child';
import { performEffect } from './calls/effect';
import { ask, receive, sleep } from './calls/waits';
import { isFinishedStep } from './recording';
import type { Outcome } from './records';

/** A driver's call, in the one shape that the journal and the replay know. */
export interface CallRequest {
  kind: Step['kind'];
  /** For a place that has no label. */
  label: string;
  tool?: string;
  /** What a replay must repeat exactly, unless its place has an origin. */
  input: Json;
  idempotencyKey?: string;
  forModel?: boolean;
  /** What a past knows it as, where its input does not say. */
  knownAs?(): CallKind;
  /** For one that is journaled only once it has ended. */
  startedAt?: number;
  /** Not called when the journal has the result. */
  perform(call: OpenCall): Promise<Outcome>;
}

export function createContext(
  run: ActiveRun,
  own: Pick<RunContext, 'dropped' | 'cancelled' | 'clock' | 'work'>,
  submit: (place: Place, request: CallRequest) => Promise<Json>,
): RunContext {
  // Each `perform` gives the type that its method promises, and the journal gives the same back.
  const make = <Result>(place: Place, request: CallRequest): Promise<Result> =>
    submit(place, request) as Promise<Result>;
  const instant = (value: () => Json) => async (): Promise<Outcome> => ({ value: value() });
  return {
    runId: run.record.id,
    ...own,
    effect(place, request) {
      const { tool, args, idempotencyKey, forModel } = request;
      const perform = (call: OpenCall): Promise<Outcome> => performEffect(run, call, request);
      return make(place, { kind: 'effect', label: tool, tool, input: args, idempotencyKey, forModel, perform });
    },
    ask(place, question) {
      const { timeoutMs: _, ...input } = question;
      const label = question.kind === 'approval' ? 'Approval' : 'Question';
      return make(place, { kind: 'ask', label, input, perform: (call) => ask(run, call, question) });
    },
    signal(place, filter) {
      const { timeoutMs: _, ...input } = filter;
      const label = `Signal ${filter.type}`;
      return make(place, { kind: 'signal', label, input, perform: (call) => receive(run, call, filter) });
    },
    sleep(place, durationMs) {
      const perform = (call: OpenCall): Promise<Outcome> => (place.queued ? run.timers.sleep : sleep)(call, durationMs);
      return make(place, { kind: 'sleep', label: 'Wait', input: { durationMs }, perform });
    },
    child(place, request) {
      const { timeoutMs: _, byDefaultTool: __, ...input } = request;
      const perform = (call: OpenCall): Promise<Outcome> => callChild(run, call, request);
      return make(place, { kind: 'child', label: request.program, input, perform });
    },
    now(place) {
      // Repertoire reads the clock for itself only to measure how long a goal has taken.
      const read = (place.origin !== undefined && run.reuse?.stopwatch) || Date.now;
      return make(place, { kind: 'now', label: 'Time', input: null, perform: instant(read) });
    },
    note(place, value) {
      const knownAs = (): CallKind => noteCall(run.redact(value));
      return make(place, { kind: 'note', label: 'Note', input: null, knownAs, perform: instant(() => value) });
    },
    async step(place, name, body) {
      const startedAt = Date.now();
      const outcome = isFinishedStep(run.journal.recorded.get(place.key)) ? {} : await outcomeOf(body);
      return make(place, { kind: 'step', label: name, input: { name }, startedAt, perform: async () => outcome });
    },
    surroundings: (place) =>
      make(
        { ...place, background: true },
        {
          kind: 'now',
          label: 'Start',
          input: null,
          knownAs: () => SURROUNDINGS_CALL,
          perform: instant(run.surroundings),
        },
      ),
  };
}

async function outcomeOf(body: () => Promise<Json>): Promise<Outcome> {
  try {
    return { value: await body() };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return { error: toFailureRecord(error) };
  }
}
