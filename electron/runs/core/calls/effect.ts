import type { Preview } from '#shared/contract/runs';
import { Failure, toFailureRecord } from '#shared/failure';
import { canonicalJson, type Json } from '#shared/json';
import type { EffectRequest } from '#shared/run-context';
import { toolDeclaration } from '#shared/tools/declarations';
import type { Release, ToolScope } from '../../../tools/tool';
import { checkCeiling, toolScope } from '../consent';
import { INTERRUPTED, uncertainty } from '../journal';
import type { ReadyEffect, Unknown } from '../ports';
import { type Outcome, rootIdOf } from '../records';
import { type ActiveRun, type OpenCall, stopFailure } from './call';

export type Resolution = { as: 'done' | 'retry' | 'fail'; result?: Json };

type Permit = { prepared: ReadyEffect; approved?: Preview; policy: string };

const RETRIED = new Failure('unknown_outcome', 'The outcome stayed unknown, and a person chose to try again.');

export async function performEffect(run: ActiveRun, call: OpenCall, request: EffectRequest): Promise<Outcome> {
  const { previous } = call;
  let { approved, binding } = previous ?? {};
  let doubt = previous?.status === 'uncertain' ? previous.wait : undefined;
  for (;;) {
    if (doubt) {
      call.waitFor(doubt, approved);
      const { as, result } = await awaitResolution(call);
      if (as === 'done') return { value: result, binding: { ...binding, resolvedBy: 'person' } };
      if (as === 'fail') throw new Failure('marked_failed', `A person marked "${call.identity.label}" as failed.`);
      call.abandon(RETRIED);
    }
    const permit = await obtainPermit(run, call, request, approved);
    approved = permit.approved;
    binding = { policy: permit.policy };
    const result = await attempt(run, call, permit);
    if (!('unknown' in result)) return result;
    const { unknown: reason, trace } = run.redact(result);
    doubt = uncertainty({ ...call.identity, approved }, { reason, trace });
  }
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
  earlier?: Preview,
): Promise<Permit> {
  const { tool } = request;
  const scope = scopeOf(run);
  let approved = earlier;
  checkCeiling(scope.ceiling, tool, toolDeclaration(tool)?.ability);
  for (;;) {
    call.throwIfStopped();
    const asked = call.wait;
    const reply = call.reply();
    if (asked?.kind === 'consent' && reply && 'value' in reply) {
      if (reply.value === 'deny') throw new Failure('denied', `Consent was refused: ${asked.preview.title}`);
      approved = asked.preview;
    }
    const prepared = await run.prepare(request, scope).catch(asKnownFailure);
    const { need } = prepared;
    checkCeiling(scope.ceiling, tool, need?.ability);
    if (!need) return { prepared, policy: 'no consent needed' };
    const show = async (): Promise<Preview> => run.redact(await prepared.preview().catch(asKnownFailure));
    if (scope.isGranted(need)) {
      // The preview is kept to show should the outcome be lost. For a write that costs a diff, so its arguments serve.
      const isKept = !prepared.repeatable && (approved !== undefined || need.ability !== 'write');
      return { prepared, approved: isKept ? await show() : undefined, policy: `${need.ability}: granted` };
    }
    const preview = await show();
    if (canonicalJson(preview) === canonicalJson(approved ?? null)) {
      return { prepared, approved, policy: `${need.ability}: approved once` };
    }

    call.throwIfStopped();
    call.waitFor({ kind: 'consent', ability: need.ability, need, preview, since: Date.now() });
    while (!call.stopped && !call.reply() && !scope.isGranted(need)) await call.park();
  }
}

async function attempt(run: ActiveRun, call: OpenCall, permit: Permit): Promise<Outcome | Unknown> {
  const { prepared, approved, policy } = permit;
  call.throwIfStopped();
  const release = prepared.reserve && (await awaitRoom(call, prepared.reserve));
  try {
    call.throwIfStopped();
    call.record({ status: 'running', unsafe: !prepared.repeatable, approved, binding: { policy } });
    await run.steps.durable();
    if (call.stopped === 'dropped') call.abandon(INTERRUPTED);
    call.throwIfStopped();
    const result = await prepared.dispatch(call);
    return 'unknown' in result ? result : { ...result, binding: { policy, ...result.binding } };
  } finally {
    release?.();
  }
}

async function awaitRoom(call: OpenCall, reserve: (signal: AbortSignal) => Promise<Release>): Promise<Release> {
  const stop = new AbortController();
  call.onStop = () => stop.abort();
  try {
    return await reserve(stop.signal);
  } catch (error) {
    call.throwIfStopped();
    throw error;
  } finally {
    call.onStop = undefined;
  }
}
