import { CheckCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Step, Usage } from '#shared/contract/runs';
import { Button } from '../../ui/Button';
import { formatCost, formatCount } from '../../ui/format';
import { Notice } from '../../ui/Notice';
import { openStep } from '../selection';
import { useIsDeleted } from './continuations';

/** Stands in place of a step's status. */
export function ReusedIcon(): ReactNode {
  return <CheckCheck role="img" aria-label="Reused" className="size-3.5 text-accent-fg" />;
}

/** In money, or in tokens where a model has no price. */
export function formatSaving({ inputTokens, outputTokens, costUsd }: Usage): string {
  return costUsd ? formatCost(costUsd) : formatCount(inputTokens + outputTokens, 'token');
}

export function ReusedStepNotice({ reused: { from, saved } }: { reused: NonNullable<Step['reused']> }): ReactNode {
  const isDeleted = useIsDeleted(from?.runId);
  const action = from && !isDeleted && (
    <Button size="sm" onClick={() => openStep(from.runId, from.number)}>
      Open the original step
    </Button>
  );
  return (
    <Notice action={action}>
      This result is from an earlier run{isDeleted && ', which has since been deleted'}. The step was not performed
      again
      {saved && `, which saved ${formatSaving(saved)}`}.
    </Notice>
  );
}
