import { CancellationScope, isCancellation, proxyActivities, rootCause } from '@temporalio/workflow';
import { digestOf } from '#shared/digest';
import { Failure } from '#shared/failure';
import type { EffectRequest } from '#shared/run-context';
import { stopFailure } from '../../core/calls/call';
import { stoppedMidway, stopsAtOnce } from '../../core/calls/dispatch';
import { untoldUsage } from '../../core/journal';
import type { EffectHandle, ReadyEffect, Unknown } from '../../core/ports';
import type { Outcome } from '../../core/records';
import type { Activities, Admission, Authority } from '../activities';
import { sizeOf } from '../packing';
import { INLINE, needsBlobs } from '../protocol';
import { type ActivityGate, local } from './activity-gate';

/** Temporal tries an effect that is safe to repeat this often, should its workers be lost. */
const ATTEMPTS = 10;

/** `authority` is asked afresh each time, since consent may be given or withdrawn meanwhile. */
export async function prepareEffect(
  { gate, admission }: { gate: ActivityGate; admission: Admission },
  request: EffectRequest,
  authority: () => Authority,
): Promise<ReadyEffect> {
  const bytes = sizeOf(request);
  if (bytes > INLINE.valueBytes && !admission.hasBlobs) {
    throw needsBlobs(`The request to "${request.tool}"`, INLINE.valueBytes, 'the workers');
  }
  const { need, repeatable } = await gate.ask(bytes, () => local.prepare(request, authority()));
  let approved: string | undefined;

  async function dispatch(call: EffectHandle): Promise<Outcome | Unknown> {
    if (call.stopped) throw stopFailure(call.stopped);
    const { perform } = proxyActivities<Activities>({
      summary: request.tool,
      // The request's own time-out is kept by the worker, which can tell when the effect began.
      startToCloseTimeout: '365 days',
      heartbeatTimeout: admission.leaseMs,
      retry: { maximumAttempts: repeatable ? ATTEMPTS : 1 },
      cancellationType: repeatable ? 'TRY_CANCEL' : 'WAIT_CANCELLATION_COMPLETED',
    });
    const scope = new CancellationScope();
    call.onStop = (cause) => {
      if (stopsAtOnce(cause, repeatable)) scope.cancel();
    };
    try {
      const { idempotencyKey } = call;
      return await scope.run(() => perform(request, authority(), { idempotencyKey, approved }));
    } catch (error) {
      const usage = untoldUsage(request.tool);
      if (usage && call.stopped && call.stopped !== 'dropped')
        return { error: stoppedMidway(call.stopped, true), usage };
      if (call.stopped && isCancellation(error)) throw stopFailure(call.stopped);
      if (call.stopped === 'cancelled') return { error: stoppedMidway(call.stopped, repeatable) };
      if (!repeatable)
        return { unknown: 'Its worker was lost while this was under way, so it may or may not have happened.' };
      throw new Failure('worker_lost', `No worker could finish this in ${ATTEMPTS} attempts: ${rootCause(error)}`);
    } finally {
      call.onStop = undefined;
    }
  }

  return {
    need,
    repeatable,
    async preview() {
      const preview = await gate.ask(bytes, () => local.preview(request, authority()));
      approved = digestOf(preview);
      return preview;
    },
    dispatch: (call) => gate.send(bytes, () => dispatch(call)),
  };
}
