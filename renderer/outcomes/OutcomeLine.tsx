import type { ReactNode } from 'react';
import { cellInEvidence, VERDICT_SOURCE } from '#shared/contract/evals';
import { DEFAULT_OUTCOME_TYPE, foldType, type Outcome } from '#shared/contract/outcomes';
import { Badge } from '../ui/Badge';
import { RelativeTime } from '../ui/Time';
import { VERDICT_INFO } from './verdicts';

/** `children` say what was judged, where the place does not. */
export function OutcomeLine({ outcome, children }: { outcome: Outcome; children?: ReactNode }): ReactNode {
  const { verdict, critical, type, reason, scoreBasisPoints, source, note, recordedAt } = outcome;
  const evidence = outcome.evidence.filter((piece) => !cellInEvidence(piece));
  const { label, icon, tone } = VERDICT_INFO[verdict];
  const particulars = [
    foldType(type) !== DEFAULT_OUTCOME_TYPE && type,
    reason,
    scoreBasisPoints !== undefined && `scored ${scoreBasisPoints / 100}%`,
    source !== 'app' && `from ${source === VERDICT_SOURCE ? 'a comparison' : source}`,
  ];
  return (
    <li>
      <div className="flex items-center gap-2 text-faint text-xs">
        <Badge tone={tone} icon={icon}>
          {label}
        </Badge>
        {critical && <Badge tone="warning">Critical</Badge>}
        {children}
        <span className="min-w-0 flex-1 truncate">{particulars.filter(Boolean).join(' · ')}</span>
        <RelativeTime time={recordedAt} className="shrink-0" />
      </div>
      {note && <p className="mt-1 whitespace-pre-wrap text-muted wrap-anywhere">{note}</p>}
      {evidence.length > 0 && <p className="mt-1 text-faint text-xs wrap-anywhere">Evidence: {evidence.join(', ')}</p>}
    </li>
  );
}
