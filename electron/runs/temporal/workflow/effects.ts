import { CancellationScope, isCancellation, proxyActivities, rootCause } from '@temporalio/workflow';
import { Failure } from '#shared/failure';
import type { EffectRequest } from '#shared/run-context';
import { type OpenCall, type ReadyEffect, stopFailure, type Unknown } from '../../core/calls/call';
import { stoppedMidway } from '../../core/calls/dispatch';
import type { Outcome } from '../../store/steps';
import { digestOf } from '../../values';
import type { Activities, Admission, Authority } from '../activities';
import { sizeOf } from '../packing';
import { INLINE, needsBlobs } from '../protocol';
import { local, type Traffic } from './traffic';

/** Temporal tries an effect that is safe to repeat this often, should its workers be lost. */
const ATTEMPTS = 10;

/** `authority` is asked afresh each time, since consent may be given or withdrawn meanwhile. */
export async function prepareEffect(
  { traffic, admission }: { traffic: Traffic; admission: Admission },
  request: EffectRequest,
  authority: () => Authority,
): Promise<ReadyEffect> {
  const bytes = sizeOf(request);
  if (bytes > INLINE.valueBytes && !admission.hasBlobs) {
    throw needsBlobs(`The request to "${request.tool}"`, INLINE.valueBytes, 'the workers');
  }
  const { need, repeatable } = await traffic.ask(bytes, () => local.prepare(request, authority()));
  let approved: string | undefined;

  async function dispatch(call: OpenCall): Promise<Outcome | Unknown> {
    call.throwIfStopped();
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
      if (cause === 'cancelled' || (repeatable && cause !== 'unwanted')) scope.cancel();
    };
    try {
      const { idempotencyKey } = call.identity;
      return await scope.run(() => perform(request, authority(), { idempotencyKey, approved }));
    } catch (error) {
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
      const preview = await traffic.ask(bytes, () => local.preview(request, authority()));
      approved = digestOf(preview);
      return preview;
    },
    dispatch: (call) => traffic.send(bytes, () => dispatch(call)),
  };
}
