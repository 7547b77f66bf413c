import { CircleDot, OctagonMinus, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Cell } from '#shared/contract/evals';
import type { Verdict } from '#shared/contract/outcomes';
import { VERDICT_INFO } from '../../outcomes/verdicts';
import { Badge } from '../../ui/Badge';
import { STATUS_INFO } from '../../ui/Status';

const STATES = {
  pending: { ...STATUS_INFO.queued, label: 'Not run yet' },
  running: STATUS_INFO.running,
  passed: { ...STATUS_INFO.completed, label: 'Passed' },
  unchecked: { label: 'Completed', icon: CircleDot, ink: 'text-faint' },
  failed: { ...STATUS_INFO.failed, label: 'Failed a check' },
  error: { label: 'The program failed', icon: TriangleAlert, ink: 'text-warning' },
  stopped: { label: 'Stopped', icon: OctagonMinus, ink: 'text-warning' },
};

/** The trial was about to do what a trial may not. */
export const isStopped = ({ error }: Pick<Cell, 'error'>): boolean => error?.code === 'trial_stopped';

export function stateOf(cell: Cell): (typeof STATES)['stopped'] {
  if (isStopped(cell)) return STATES.stopped;
  return cell.status === 'passed' && cell.checks.total === 0 ? STATES.unchecked : STATES[cell.status];
}

export function CellIcon({ cell }: { cell: Cell }): ReactNode {
  const { icon: Icon, label, ink } = stateOf(cell);
  return <Icon role="img" aria-label={label} className={`size-3.5 ${ink}`} />;
}

export function VerdictMark({ verdict, count }: { verdict: Verdict; count?: number }): ReactNode {
  const { label, icon, tone } = VERDICT_INFO[verdict];
  const name = count === undefined ? label : `${count} ${verdict}`;
  return (
    <Badge role="img" aria-label={name} title={name} tone={tone} icon={icon} className="px-1! tabular-nums">
      {count}
    </Badge>
  );
}
