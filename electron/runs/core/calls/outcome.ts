import { isFailure, toFailureRecord } from '#shared/failure';
import { withinLimits } from '#shared/within-limits';
import type { Outcome } from '../records';
import type { ActiveRun, OpenCall } from './call';

/** Failures of a run's surroundings and not of the call. They are never recorded as a result or shown to a driver. */
const ENGINE_FAULTS = new Set(['storage', 'damaged_database', 'lease_lost', 'stalled', 'missing_workdir']);

/** How the call ends, fit for the journal. Gives nothing when it is left for whoever drives the run next. */
export async function outcomeFor(
  { journal, redact }: ActiveRun,
  call: OpenCall,
  perform: (call: OpenCall) => Promise<Outcome>,
): Promise<Outcome | undefined> {
  const { previous, identity } = call;
  try {
    if (previous?.status === 'completed' || previous?.status === 'failed') return journal.outcome(previous.number);
    // An effect or a child that had begun must be accounted for, even if it is no longer wanted.
    if (!previous?.unsafe && !previous?.childRunId) call.throwIfStopped();
    const { value, error, binding, ...others } = await perform(call);
    const rest = { ...others, ...(binding && { binding: redact(binding) }) };
    if (error) return { ...rest, error: redact(error) };
    // A child's output was checked when the child ended.
    if (identity.kind === 'child') return { ...rest, value };
    return { ...rest, value: redact(withinLimits(value, `The result of "${identity.label}"`)) };
  } catch (error) {
    if (!isFailure(error) || ENGINE_FAULTS.has(error.code)) throw error;
    return error.code === 'dropped' ? undefined : { error: redact(toFailureRecord(error)) };
  }
}
