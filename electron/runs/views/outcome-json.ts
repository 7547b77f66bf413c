import type { Outcome } from '#shared/contract/outcomes';

/** An outcome as scripts get it, from the command line and in a run's export. */
export const outcomeJson = (outcome: Outcome): object => ({
  outcome_id: outcome.id,
  run_id: outcome.runId,
  step: outcome.step,
  program: outcome.program,
  digest: outcome.digest,
  revision: outcome.revision,
  type: outcome.type,
  verdict: outcome.verdict,
  reason: outcome.reason,
  note: outcome.note,
  critical: outcome.critical,
  score_basis_points: outcome.scoreBasisPoints,
  source: outcome.source,
  evidence: outcome.evidence,
  observed_at: new Date(outcome.observedAt).toISOString(),
  recorded_at: new Date(outcome.recordedAt).toISOString(),
});
