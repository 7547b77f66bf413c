import { Play, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EvalPlan } from '#shared/contract/evals';
import { Button } from '../../ui/Button';
import { formatCount } from '../../ui/format';
import { ErrorNotice } from '../../ui/Notice';
import { Tooltip } from '../../ui/Tooltip';

type StartBarProps = { plan?: EvalPlan; lacks?: string; error: unknown; action: string; busy: boolean };

/** Says how much work starting is, and stays in view however long the form. */
export function StartBar({ plan, lacks, error, action, busy }: StartBarProps): ReactNode {
  return (
    <div className="shrink-0 border-t bg-sunken">
      <div className="mx-auto max-w-4xl space-y-3 px-6 py-3">
        <ErrorNotice error={error} className="max-h-40 overflow-y-auto" />
        <div className="flex items-center gap-4">
          <div className="min-w-0 flex-1">
            <p role="status" className="min-h-5 text-muted">
              {plan ? <Size plan={plan} /> : (lacks ?? (error ? 'It cannot start as it is.' : 'Counting the trials…'))}
            </p>
            <p className="flex gap-1.5 text-faint text-xs">
              <ShieldCheck className="mt-0.5 size-3.5" />
              Trials work on a copy of the folder, and change nothing outside. Models are paid for.
            </p>
          </div>
          <Tooltip content={action} shortcut="mod+enter">
            <Button type="submit" variant="primary" icon={Play} disabled={lacks !== undefined} busy={busy}>
              {action}
            </Button>
          </Tooltip>
        </div>
      </div>
    </div>
  );
}

function Size({ plan: { cases, columns, checks } }: { plan: EvalPlan }): ReactNode {
  return (
    <>
      <span className="font-medium text-fg">{formatCount(cases * columns.length, 'trial')}</span>:{' '}
      {formatCount(cases, 'case')} × {formatCount(columns.length, 'variant')}
      {checks > 0 && `, with ${formatCount(checks * columns.length, 'check')} in all`}
    </>
  );
}
