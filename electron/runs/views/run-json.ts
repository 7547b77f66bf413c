import type { Interruption, RunSummary, StepAddress, StepDetail, Wait } from '#shared/contract/runs';

// Runs as scripts get them, from the command line and in an export: snake_case fields, and times in ISO 8601.

type Fields = Record<string, unknown>;

/** Gives null for a deadline that lies beyond any date. */
const time = (ms?: number): string | null | undefined => (ms === undefined ? undefined : new Date(ms).toJSON());

/** One level only, since what lies deeper belongs to a program. */
const snakeCased = (fields: object): Fields =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      value,
    ]),
  );

const addressJson = (step?: StepAddress): Fields | undefined => step && snakeCased(step);

export function summaryJson(run: RunSummary): Fields {
  const { id, status, program, format, digest, revision, usage } = run;
  return {
    ...{ run_id: id, status, program, format, digest, revision, parent_id: run.parentId, trigger: run.trigger },
    ...{ created_at: time(run.createdAt), finished_at: time(run.finishedAt), step_count: run.stepCount },
    usage: usage && snakeCased(usage),
  };
}

export function waitJson(wait: Wait): Fields {
  const question = wait.kind === 'question' ? snakeCased(wait.question) : undefined;
  const cap = wait.kind === 'consent' && wait.cap ? snakeCased(wait.cap) : undefined;
  const held = wait.kind === 'consent' && wait.held ? { ...wait.held, step: addressJson(wait.held.step) } : undefined;
  return snakeCased({ ...wait, since: time(wait.since), until: time(wait.until), question, cap, held });
}

export function interruptionJson({ error, createdAt, ...place }: Interruption): Fields {
  return snakeCased({ ...place, createdAt: time(createdAt), error: error?.message, code: error?.code });
}

export function stepJson(step: StepDetail): Fields {
  const { reused } = step;
  const times = { startedAt: time(step.startedAt), finishedAt: time(step.finishedAt) };
  return snakeCased({
    ...step,
    ...times,
    binding: snakeCased(step.binding),
    usage: step.usage && snakeCased(step.usage),
    reused: reused && { from: addressJson(reused.from), saved: reused.saved && snakeCased(reused.saved) },
  });
}
