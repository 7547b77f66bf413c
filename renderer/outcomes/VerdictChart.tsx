import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { type OutcomeGroup, VERDICTS } from '#shared/contract/outcomes';
import { formatCount } from '../ui/format';
import { Section } from '../ui/Page';
import { CoverageBadge } from './Coverage';
import { describeBinding, VERDICT_INFO } from './verdicts';

/** What has no outcome takes its share of the bar, so that a few good verdicts cannot pass for all. */
const UNJUDGED = { label: 'without outcome', fill: 'border border-faint/60 border-dashed' };

export function VerdictChart({ groups, noun }: { groups: OutcomeGroup[]; noun: string }): ReactNode {
  return (
    <Section title="Verdicts">
      <ul className="space-y-4">
        {groups.map((group) => (
          <Distribution key={group.key} group={group} noun={noun} />
        ))}
      </ul>
    </Section>
  );
}

function Distribution({ group, noun }: { group: OutcomeGroup; noun: string }): ReactNode {
  const { ended, verdicts, unjudged, critical, scored, scoreBasisPointsSum } = group;
  const name = describeBinding(group);
  const parts = [
    ...VERDICTS.map((verdict) => ({ label: verdict, fill: VERDICT_INFO[verdict].fill, count: verdicts[verdict] })),
    { ...UNJUDGED, count: unjudged },
  ].filter(({ count }) => count > 0);
  const size = [
    formatCount(ended.completed + ended.failed + ended.cancelled, noun),
    ended.failed > 0 && `${ended.failed} failed`,
    ended.cancelled > 0 && `${ended.cancelled} cancelled`,
  ];
  return (
    <li aria-label={name}>
      <div className="flex items-center gap-2">
        <h3 className="truncate font-medium" title={name}>
          {name}
        </h3>
        <span className="flex-1 whitespace-nowrap text-faint text-xs">{size.filter(Boolean).join(' · ')}</span>
        <CoverageBadge coverage={group.coverage} />
      </div>
      <div aria-hidden className="my-1.5 flex h-2.5 gap-0.5">
        {parts.map(({ label, fill, count }) => (
          <span key={label} className={clsx('min-w-1 basis-0 rounded-xs', fill)} style={{ flexGrow: count }} />
        ))}
      </div>
      <p className="flex flex-wrap gap-x-3 text-muted text-xs tabular-nums">
        {parts.map(({ label, fill, count }) => (
          <span key={label} className="flex items-center gap-1.5">
            <span className={clsx('size-2 rounded-xs', fill)} />
            {count.toLocaleString('en')} {label}
          </span>
        ))}
        {critical > 0 && <span className="text-warning">{critical} critical</span>}
        {scored > 0 && (
          <span>
            Mean of {formatCount(scored, 'given score')}: {Math.round(scoreBasisPointsSum / scored) / 100}%
          </span>
        )}
      </p>
    </li>
  );
}
