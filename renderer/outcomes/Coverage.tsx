import type { ReactNode } from 'react';
import type { Comparison, Coverage } from '#shared/contract/outcomes';
import { Badge, type Tone } from '../ui/Badge';
import { formatCount } from '../ui/format';

const DAY_MS = 86_400_000;

const STATUSES: Record<Coverage['status'], { label: string; tone: Tone }> = {
  // Not green, which would read as praise of the results.
  healthy: { label: 'Healthy', tone: 'accent' },
  insufficient: { label: 'Insufficient', tone: 'neutral' },
  stale: { label: 'Stale', tone: 'warning' },
  unavailable: { label: 'Unavailable', tone: 'danger' },
};

/** Always with its noun: "Healthy" alone, beside a revision, would be taken for a verdict. */
export function CoverageBadge({ coverage: { status } }: { coverage: Coverage }): ReactNode {
  return <Badge tone={STATUSES[status].tone}>{STATUSES[status].label} coverage</Badge>;
}

export function CoverageSummary({ comparison, noun }: { comparison: Comparison; noun: string }): ReactNode {
  const { coverage, policy } = comparison;
  const days = (ms: number): string => formatCount(ms / DAY_MS, 'day');
  const meanings = {
    healthy: 'That is enough to go by; it does not mean that the results are good.',
    insufficient: `Comparing needs verdicts on at least ${formatCount(policy.minimumConcluded, noun)}, and on ${100 - policy.maximumUnresolvedBasisPoints / 100}% of all.`,
    stale: `Some have waited more than ${days(policy.maximumLagMs)} for one.`,
  };
  return (
    <section aria-label="Coverage" className="rounded-lg border bg-sunken px-3 py-2.5">
      <CoverageBadge coverage={coverage} />
      <p className="mt-1 text-muted">
        {coverage.status === 'unavailable'
          ? coverage.error
          : `A conclusive verdict is known for ${coverage.concluded} of ${formatCount(coverage.eligible, noun)} completed in the last ${days(policy.windowMs)}. ${meanings[coverage.status]}`}
      </p>
    </section>
  );
}
