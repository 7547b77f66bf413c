import type { Question, SignalFilter } from '#shared/run-context';
import type { Ledger } from '../../store/ledger';
import type { Outcome } from '../../store/steps';
import { type ActiveRun, awaitReply, deadline, type OpenCall, timeoutFailure } from './call';

export async function ask(run: ActiveRun, call: OpenCall, question: Question): Promise<Outcome> {
  const wait = {
    kind: 'question',
    question: run.tools.redact({ ...question }),
    ...deadline(question.timeoutMs),
  } as const;
  const value = await awaitReply(call, call.waitFor(wait).until);
  if (value === undefined) throw timeoutFailure('No answer came', question.timeoutMs);
  return { value };
}

export async function receive(run: ActiveRun, call: OpenCall, filter: SignalFilter): Promise<Outcome> {
  const { type, correlationKey, timeoutMs } = filter;
  const { until } = call.waitFor({ kind: 'signal', type, correlationKey, ...deadline(timeoutMs) });
  // A signal to an ancestor counts too: people address the run that they started.
  const find = (): ReturnType<Ledger['findSignal']> => run.ledger.findSignal(run.lineage, filter);
  const value = await awaitReply(call, until, () => {
    if (!find()) return;
    run.writer.atomically(() => {
      // Again under the lock, since a sibling in another process may have taken it.
      const found = find();
      found?.consume();
      if (found) call.offer({ value: found.signal });
    });
  });
  if (value === undefined) throw timeoutFailure(`No "${type}" signal came`, timeoutMs);
  return { value };
}

export async function sleep(call: OpenCall, durationMs: number): Promise<Outcome> {
  const { until = 0 } = call.waitFor({ kind: 'timer', ...deadline(durationMs) });
  while (Date.now() < until) {
    await call.park(until);
    call.throwIfStopped();
  }
  return { value: null };
}
