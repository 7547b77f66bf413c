import type { Hold, Preview } from '#shared/contract/runs';
import { Failure, toFailureRecord } from '#shared/failure';
import { canonicalJson, type Json, type JsonObject } from '#shared/json';
import type { EffectRequest } from '#shared/run-context';
import { toolDeclaration } from '#shared/tools/declarations';
import type { Release, ToolScope } from '../../../tools/tool';
import { checkCeiling, toolScope } from '../consent';
import { INTERRUPTED, uncertainty } from '../journal';
import type { ReadyEffect, Unknown } from '../ports';
import { type Outcome, rootIdOf } from '../records';
import { refuseMcpCall, refuseOutsideEffect } from '../trial';
import { type ActiveRun, type OpenCall, stopFailure } from './call';
import { isDelay, nextDelay, pastTheBound, signInWait, sitOut, type Waited, waitedIn } from './delays';
import { stopsAtCap } from './spending';

export type Resolution = { as: 'done' | 'retry' | 'fail'; result?: Json; warning?: string };

/** What one attempt at a call hands on to the next. */
interface Progress {
  /** The preview to which a person consented. */
  approved?: Preview;
  waited: Waited;
  /** The latest sign-in for which the call was tried again. */
  signIn: number;
}

/** `kept` is what to show should the outcome be lost. */
type Permit = { prepared: ReadyEffect; kept?: Preview; policy: string };

const RETRIED = new Failure('unknown_outcome', 'The outcome stayed unknown, and a person chose to try again.');

export async function performEffect(run: ActiveRun, call: OpenCall, request: EffectRequest): Promise<Outcome> {
  const { previous } = call;
  let binding = previous?.binding;
  let doubt = previous?.status === 'uncertain' ? previous.wait : undefined;
  if (doubt && run.terms.trial) {
    // It can only have changed the copy, and there is nobody to ask.
    call.abandon(INTERRUPTED);
    doubt = undefined;
  }
  const progress: Progress = { approved: previous?.approved, waited: waitedIn(binding), signIn: 0 };
  for (;;) {
    if (doubt) {
      call.waitFor(doubt, progress.approved);
      const { as, result, warning } = await awaitResolution(call);
      if (as === 'done')
        return { value: result, binding: { ...binding, resolvedBy: 'person', ...(warning && { warning }) } };
      if (as === 'fail') throw new Failure('marked_failed', `A person marked "${call.identity.label}" as failed.`);
      call.abandon(RETRIED);
      doubt = undefined;
    }
    if (isDelay(call.wait)) progress.signIn = Math.max(progress.signIn, await sitOut(run, call, call.wait));

    let permit: Permit;
    try {
      permit = await obtainPermit(run, call, request, progress);
    } catch (error) {
      const wait = signInWait(run.redact(toFailureRecord(error)), progress.signIn);
      if (!wait) throw error;
      call.throwIfStopped();
      call.putOff({ wait, approved: progress.approved, binding: progress.waited });
      continue;
    }

    binding = { policy: permit.policy, ...progress.waited };
    const result = await attempt(run, call, permit, binding);
    if ('unknown' in result) {
      const { unknown: reason, trace } = run.redact(result);
      progress.approved = permit.kept;
      doubt = uncertainty({ ...call.identity, approved: permit.kept }, { reason, trace });
    } else {
      const outcome = closeOrPutOff(run, call, result, progress);
      if (outcome) return outcome;
    }
  }
}

/** Gives the call's outcome, or nothing when the other side did nothing and the call now waits for its next attempt. */
function closeOrPutOff(run: ActiveRun, call: OpenCall, result: Outcome, progress: Progress): Outcome | undefined {
  const { notNow: given, ...outcome } = result;
  const notNow = given && run.redact(given);
  const signIn = outcome.error && signInWait(run.redact(outcome.error), progress.signIn);
  if (!notNow && !signIn) return outcome;

  // It is no longer an effect that may have happened.
  call.record({ status: 'running', unsafe: false });
  // A run that is only being let go must still find the wait when it is taken up again.
  if (call.stopped !== 'dropped') call.throwIfStopped();
  const { approved } = progress;
  if (signIn) {
    call.putOff({ wait: signIn, approved, binding: progress.waited }, outcome.error);
  } else if (notNow) {
    const next = nextDelay(notNow, progress.waited);
    if (!next) return { ...outcome, binding: { ...outcome.binding, warning: pastTheBound(notNow) } };
    progress.waited = next.waited;
    call.putOff({ wait: next.wait, approved, binding: next.waited }, { code: 'put_off', message: notNow.reason });
  }
  return undefined;
}

/** Only a person or a cancel gets a run past an unknown outcome; the driver losing interest does not. */
async function awaitResolution(call: OpenCall): Promise<Resolution> {
  for (;;) {
    if (call.stopped === 'dropped') throw stopFailure('dropped');
    const reply = call.reply();
    if (reply && 'value' in reply) return reply.value as Resolution;
    if (call.stopped === 'cancelled') {
      throw new Failure('cancelled', 'The run was cancelled. This may or may not have happened.');
    }
    await call.park();
  }
}

function scopeOf({ runs, record, terms }: ActiveRun): ToolScope {
  return toolScope(record.id, terms, () => runs.grants(rootIdOf(record), terms.standing));
}

/** Nothing has happened yet, so whatever goes wrong here is a known failure. */
function asKnownFailure(error: unknown): never {
  throw Failure.from(toFailureRecord(error));
}

/** The ceiling, then consent. Time passes while a person decides, so the call is prepared afresh after each wait. */
async function obtainPermit(
  run: ActiveRun,
  call: OpenCall,
  request: EffectRequest,
  progress: Progress,
): Promise<Permit> {
  const { tool } = request;
  const scope = scopeOf(run);
  checkCeiling(scope.ceiling, tool, toolDeclaration(tool)?.ability);
  if (scope.trial) refuseMcpCall(call.identity.label, tool);
  for (;;) {
    if (call.place.queued && !call.stopped) await run.slots.take(call);
    call.throwIfStopped();
    const asked = call.wait;
    const reply = call.reply();
    if (asked?.kind === 'consent' && reply && 'value' in reply) {
      if (reply.value === 'deny') throw new Failure('denied', `Consent was refused: ${asked.preview.title}`);
      progress.approved = asked.preview;
      if (asked.held) run.reuse?.confirm(call);
    }
    const { approved } = progress;
    const prepared = await run.prepare(request, scope).catch(asKnownFailure);
    const { need } = prepared;
    checkCeiling(scope.ceiling, tool, need?.ability);
    if (scope.trial) refuseOutsideEffect(call.identity.label, tool, prepared);
    const holdNow = (): Hold | undefined => (prepared.repeatable ? undefined : run.reuse?.holdFor(call));
    const held = holdNow();
    if (!need && !held) return { prepared, policy: 'no consent needed' };
    const ability = need?.ability ?? 'write';
    if (ability === 'model' && run.terms.caps && (await stopsAtCap(run, call))) continue;
    const show = async (): Promise<Preview> => run.redact(await prepared.preview().catch(asKnownFailure));
    const isGranted = (): boolean => need !== undefined && scope.isGranted(need);
    if (!held && isGranted()) {
      // The preview of a write costs a diff, so its arguments serve.
      const isKept = !prepared.repeatable && (approved !== undefined || ability !== 'write');
      return { prepared, kept: isKept ? await show() : undefined, policy: `${ability}: granted` };
    }
    const preview = await show();
    if (canonicalJson(preview) === canonicalJson(approved ?? null)) {
      return { prepared, kept: approved, policy: `${ability}: approved once` };
    }

    const noUndo = prepared.whyNoUndo && (await prepared.whyNoUndo());
    const shown = { preview, ...(noUndo && { noUndo: run.redact(noUndo) }) };
    call.throwIfStopped();
    call.waitFor({ kind: 'consent', ability, ...(held ? { held } : { need }), ...shown, since: Date.now() });
    const stands = (): boolean => (held ? canonicalJson(holdNow() ?? null) === canonicalJson(held) : !isGranted());
    while (!call.stopped && !call.reply() && stands()) await call.park();
  }
}

const writtenBy = ({ touches }: ReadyEffect): string[] => (touches && 'paths' in touches ? touches.paths : []);

async function attempt(
  run: ActiveRun,
  call: OpenCall,
  { prepared, kept }: Permit,
  binding: JsonObject,
): Promise<Outcome | Unknown> {
  call.throwIfStopped();
  const release = prepared.reserve && (await awaitRoom(call, prepared.reserve));
  try {
    call.throwIfStopped();
    if (!prepared.repeatable) run.reuse?.send(call, writtenBy(prepared));
    call.record({ status: 'running', unsafe: !prepared.repeatable, approved: kept, binding });
    await run.steps.durable();
    // Stopped while its intent went to the disk, it is not an effect that may have happened.
    if (call.stopped) call.record({ status: 'running', unsafe: false });
    if (call.stopped === 'dropped') call.abandon(INTERRUPTED);
    call.throwIfStopped();
    const result = await prepared.dispatch(call);
    return 'unknown' in result ? result : { ...result, binding: { ...binding, ...result.binding } };
  } finally {
    release?.();
  }
}

async function awaitRoom(call: OpenCall, reserve: NonNullable<ReadyEffect['reserve']>): Promise<Release> {
  const stop = new AbortController();
  call.onStop = () => stop.abort();
  try {
    return await reserve(stop.signal, call.place.key);
  } catch (error) {
    call.throwIfStopped();
    throw error;
  } finally {
    call.onStop = undefined;
  }
}
