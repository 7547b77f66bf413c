import { type Coverage, type CoveragePolicy, type Outcome, WHOLE_IN_BASIS_POINTS } from '#shared/contract/outcomes';
import type { Subject } from '../runs/store/outcome-subjects';

type Judged = Pick<Subject, 'status' | 'finishedAt'> & {
  outcomes: Pick<Outcome, 'verdict' | 'observedAt' | 'recordedAt'>[];
};

export const unavailable = (error: string): Coverage => ({
  status: 'unavailable',
  eligible: 0,
  concluded: 0,
  unresolved: 0,
  unresolvedBasisPoints: WHOLE_IN_BASIS_POINTS,
  error,
});

export function coverageOf(subjects: Judged[], policy: CoveragePolicy, now: number): Coverage {
  const since = now - policy.windowMs;
  const eligible = subjects
    .filter(({ status, finishedAt }) => status === 'completed' && finishedAt >= since)
    .map(({ finishedAt, outcomes }) => ({
      finishedAt,
      outcomes: outcomes.filter(({ recordedAt }) => recordedAt >= since && recordedAt <= now),
    }));
  const unresolved = eligible.filter(({ outcomes }) => outcomes.every(({ verdict }) => verdict === 'inconclusive'));
  const concluded = eligible.length - unresolved.length;
  const unresolvedBasisPoints =
    eligible.length === 0
      ? WHOLE_IN_BASIS_POINTS
      : Math.ceil((WHOLE_IN_BASIS_POINTS * unresolved.length) / eligible.length);
  const isStale = unresolved.some(({ finishedAt }) => finishedAt <= now - policy.maximumLagMs);
  const isEnough = concluded >= policy.minimumConcluded && unresolvedBasisPoints <= policy.maximumUnresolvedBasisPoints;
  const observations = eligible.flatMap(({ outcomes }) => outcomes.map(({ observedAt }) => observedAt));
  return {
    status: isStale ? 'stale' : isEnough ? 'healthy' : 'insufficient',
    eligible: eligible.length,
    concluded,
    unresolved: unresolved.length,
    unresolvedBasisPoints,
    latestObservedAt: observations.sort((a, b) => a - b).at(-1),
  };
}
