import { Failure } from '#shared/failure';
import { asText } from '#shared/json';
import type { Runs } from '../runs';
import type { OutcomeRequest } from '../runs/store/outcomes';

/** Only what has ended can be judged: its code, model and result can then no longer change under the verdict. */
export async function checkAttribution(runs: Runs, { runId, step, observedAt }: OutcomeRequest): Promise<void> {
  const attempt = step === undefined ? undefined : await runs.step({ id: runId, number: step });
  const subject = attempt ?? (await runs.show({ id: runId }));
  const name = attempt ? `Step ${step} of run ${runId}` : `Run ${runId}`;
  if (subject.finishedAt === undefined) {
    throw new Failure('not_finished', `${name} is ${subject.status}. Record its outcome once it has ended.`);
  }
  if (attempt?.binding.carriedFrom) {
    const origin = asText(attempt.binding.carriedFrom);
    throw new Failure('carried_step', `${name} was carried over from run ${origin}. Record its outcome there.`);
  }
  if (observedAt === undefined) return;
  const startedAt = 'startedAt' in subject ? subject.startedAt : subject.createdAt;
  if (observedAt < startedAt || observedAt > Date.now()) {
    const start = new Date(startedAt).toISOString();
    throw new Failure('bad_observation_time', `${name} started at ${start}. Give a time between then and now.`);
  }
}
