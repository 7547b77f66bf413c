// The new calls of a run that has a past: each gets an earlier call's result where it can, and is performed otherwise.
import type { Hold } from '#shared/contract/runs';
import { type PresentCall, runsAgain } from '#shared/reuse/matcher';
import { createPace } from '#shared/reuse/pace';
import { type PastCall, underOldId } from '#shared/reuse/past';
import { A_WAIT, touchedBy } from '#shared/reuse/touches';
import type { ChildResult } from '#shared/run-context';
import { toolDeclaration } from '#shared/tools/declarations';
import type { ActiveRun, OpenCall } from '../calls/call';
import { outcomeFor } from '../calls/outcome';
import type { CallRequest } from '../context';
import { type Outcome, rootIdOf } from '../records';
import { shownHold } from './holds';
import { changePast, currentPast, type TreePast } from './tree-past';

export interface Reuse {
  /** In place of the core's own `outcomeFor`. */
  outcomeFor(call: OpenCall, request: CallRequest): Promise<Outcome | undefined>;
  /** Call whenever the driver has reacted to all that it was given. False when there was nothing to do. */
  advance(): boolean;
  /** Which part of the past the run that this call starts looks at first. */
  partFor(child: OpenCall): string;
  /** Why this call, which is unsafe to repeat, has to wait for a person. */
  holdFor(effect: OpenCall): Hold | undefined;
  /** A person has allowed it. */
  confirm(effect: OpenCall): void;
  /** Call before it is sent. `written` is where its paths lead, if that is known. */
  send(effect: OpenCall, written?: string[]): void;
  /** Call when the run begins to wait for a person, a signal or a time. */
  onWait(): void;
  /** A clock for measuring durations, which does not count the time between the earlier runs and this one. */
  stopwatch(): number;
}

interface DriverState {
  clock(): number;
  /** Has `advance` called when the driver is next idle. */
  lookAgain(): void;
}

type Arrival = { call: OpenCall; present: PresentCall; onMatch(match?: PastCall): void };

function reusedOutcome({ result, artifacts, binding, isEffect, step, usage }: PastCall): Outcome {
  const reused = { from: step, saved: usage };
  return { ...result, artifacts, binding: { ...binding, policy: 'reused' }, reused, isEffect };
}

/** A trial's copy of the folder must get what such a call leaves there, since new work may read it. */
function changesFolder({ tool = '', result }: PastCall): boolean {
  const ability = toolDeclaration(tool)?.ability;
  return (ability === 'write' || ability === 'command') && result !== undefined && 'value' in result;
}

/** A file that is read again mostly gives what it gave, and what follows must then come in its old order too. */
const keepsItsTurn = (match: PastCall): boolean =>
  match.result !== undefined || runsAgain(match) || toolDeclaration(match.tool ?? '')?.ability === 'read';

export function createReuse(run: ActiveRun, within: string, driver: DriverState): Reuse {
  const store = run.past();
  const { record, terms } = run;
  const pace = createPace();
  /** Calls that are made together are matched in one commit. */
  const arrivals: Arrival[] = [];
  const change = <Result>(work: (past: TreePast) => Result): Result => changePast(store, run.steps.atomically, work);
  /** The key alone would not do, since going on from the spending limit may give it to another call. */
  const markOf = (what: 'match' | 'allowed', { identity: { key, inputDigest } }: OpenCall): string =>
    `${what} ${record.id} ${inputDigest.slice(0, 16)} ${key}`;
  const matchIdOf = (call: OpenCall): string | undefined => currentPast(store).mark(markOf('match', call));
  /** They are performed in a trial's copy, and still get their earlier result. */
  const redone = new WeakSet<OpenCall>();
  let stopwatchLag: number | undefined;
  let hasWaited = false;

  /** Parks the call until it is let go or told to stop. */
  async function waitFor(call: OpenCall, enlist: (letGo: () => void) => void): Promise<void> {
    let isLetGo = false;
    enlist(() => {
      isLetGo = true;
      call.wake();
    });
    driver.lookAgain();
    while (!isLetGo && !call.stopped) await call.park();
  }

  function matchArrivals(): void {
    const wanted = arrivals.splice(0).filter(({ call }) => !call.stopped);
    const matches = change(({ matcher, addMark }) =>
      wanted.map(({ call, present }) => {
        const match = matcher.take(present);
        if (match) addMark(markOf('match', call), match.id);
        return match;
      }),
    );
    for (const [index, { onMatch }] of wanted.entries()) onMatch(matches[index]);
    if (matches.some((match) => match?.isEffect)) reviewHolds();
  }

  /** An effect was held back in case it was the rewording of one that has now turned up. */
  function reviewHolds(): void {
    const hold = currentPast(store).matcher.holdFor({ kind: 'effect', inputDigest: '' });
    const held = hold && hold.reason !== 'approval' ? [] : store.runsWithHolds();
    if (held.length > 0) run.advance(() => held);
  }

  async function matchOf(call: OpenCall, present: PresentCall): Promise<PastCall | undefined> {
    const ability = toolDeclaration(present.tool ?? '')?.ability;
    // It is left to fail as in any run.
    if (ability && !terms.ceiling.includes(ability)) return undefined;
    const id = matchIdOf(call);
    if (id !== undefined) return currentPast(store).matcher.retake(present, id);
    let match: PastCall | undefined;
    await waitFor(call, (letGo) =>
      arrivals.push({
        call,
        present,
        onMatch(found) {
          match = found;
          letGo();
        },
      }),
    );
    return match;
  }

  async function outcomeWith(call: OpenCall, request: CallRequest, match?: PastCall): Promise<Outcome | undefined> {
    const perform = (): Promise<Outcome | undefined> => outcomeFor(run, call, request.perform);
    if (!match || !keepsItsTurn(match)) {
      if (request.kind !== 'now' && !runsAgain(request)) await waitFor(call, pace.whenCaughtUp);
      return perform();
    }
    const order = currentPast(store).matcher.orderOf(match);
    if (terms.trial && changesFolder(match)) redone.add(call);
    const performed = match.result && !redone.has(call) ? undefined : await perform().finally(pace.holdBack(order));
    const outcome = match.result ? reusedOutcome(match) : performed;
    // A call that is told to stop keeps its result too. The effect that it took would otherwise be forgotten.
    await waitFor(call, (letGo) => pace.whenInTurn(order, letGo));
    if (match.child && outcome?.value) return { ...outcome, value: underOldId(outcome.value as ChildResult, match) };
    return match.result && call.stopped === 'dropped' ? undefined : outcome;
  }

  return {
    async outcomeFor(call, request) {
      const { previous, identity } = call;
      if (previous?.status === 'completed' || previous?.status === 'failed') {
        return outcomeFor(run, call, request.perform);
      }
      const { kind, tool, inputDigest, input } = identity;
      const how = { forModel: request.forModel, background: identity.background };
      const present = { kind, tool, inputDigest, input, within, ...how, ...request.knownAs?.() };
      const match = await matchOf(call, present);
      const outcome = await outcomeWith(call, request, match);
      // As when a timer is cleared: no time has passed, however new the call is.
      if (outcome?.error?.code === 'withdrawn') return { ...outcome, clock: driver.clock() };
      return outcome && { ...outcome, clock: currentPast(store).matcher.timeAfter(present, match, driver.clock()) };
    },
    advance() {
      if (arrivals.length === 0) return pace.advance();
      matchArrivals();
      return true;
    },
    partFor: (child) => matchIdOf(child) ?? `new ${child.idempotencyKey}`,
    holdFor({ identity, wait }) {
      // Nobody attends a trial, and it can change only its own copy.
      if (terms.trial) return undefined;
      const hold = currentPast(store).matcher.holdFor(identity);
      if (hold) return run.redact(shownHold(hold, identity));
      // Whoever allows one of several such cards has not decided on the others.
      return wait?.kind === 'consent' && wait.held?.reason === 'approval' ? wait.held : undefined;
    },
    confirm: (effect) =>
      change(({ matcher, mark, addMark }) => {
        // After a kill the same reply is read again.
        const name = markOf('allowed', effect);
        if (mark(name) === undefined) matcher.confirm(effect.identity);
        addMark(name, '');
      }),
    send(effect, written) {
      if (!redone.has(effect)) change(({ matcher }) => matcher.touch(touchedBy(effect.identity, written)));
    },
    onWait() {
      if (!hasWaited) change(({ matcher }) => matcher.touch([A_WAIT]));
      hasWaited = true;
    },
    stopwatch() {
      stopwatchLag ??= lagOf(currentPast(store), run.runs.run(rootIdOf(record)).createdAt);
      return Date.now() - stopwatchLag;
    },
  };
}

function lagOf({ calls }: TreePast, startedAt: number): number {
  const readings = calls.flatMap(({ kind, result }) =>
    kind === 'now' && result && 'value' in result ? [result.value] : [],
  );
  const last = readings.reduce<number>((most, time) => (typeof time === 'number' ? Math.max(most, time) : most), 0);
  return last > 0 ? startedAt - last : 0;
}
