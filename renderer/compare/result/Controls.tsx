import { Ban, Ellipsis, Play, Plus, RotateCcw, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Eval } from '#shared/contract/evals';
import { useAction } from '../../api/action';
import { api, client } from '../../api/client';
import { Button } from '../../ui/Button';
import { DollarsDialog } from '../../ui/DollarsDialog';
import { formatCount } from '../../ui/format';
import { Menu, MenuItem } from '../../ui/Menu';
import { navigate } from '../../window/navigation';
import { budgetIn } from '../budget';
import { DeleteDialog } from '../DeleteDialog';
import { setUpComparison } from '../places';
import { progressOf, spendingOf } from '../summary';

export function Controls({ comparison }: { comparison: Eval }): ReactNode {
  const { id, status, columns, request, retryable } = comparison;
  const [dialog, setDialog] = useState<'budget' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const cancel = useAction(api.evals.cancel.mutationOptions());
  const resume = useAction(api.evals.resume.mutationOptions());
  const [path] = request.programs.flatMap((program) => ('path' in program ? program.path : []));
  return (
    <>
      {status === 'running' && (
        <Button icon={Ban} busy={cancel.isPending} onClick={() => cancel.mutate({ id })}>
          Cancel
        </Button>
      )}
      {(status === 'cancelled' || status === 'interrupted') && (
        <Button variant="primary" icon={Play} busy={resume.isPending} onClick={() => resume.mutate({ id })}>
          Resume
        </Button>
      )}
      {status === 'completed' && retryable > 0 && (
        <Button icon={RotateCcw} busy={resume.isPending} onClick={() => resume.mutate({ id })}>
          Retry {formatCount(retryable, 'trial')}
        </Button>
      )}
      {status === 'over_budget' && (
        <Button variant="primary" icon={Play} onClick={() => setDialog('budget')}>
          Raise the budget…
        </Button>
      )}
      <Menu trigger={<Button variant="ghost" icon={Ellipsis} aria-label="More actions" />}>
        <MenuItem icon={Plus} onSelect={() => setUpComparison({ program: columns[0]?.program, path })}>
          New comparison
        </MenuItem>
        <MenuItem icon={Trash2} danger disabled={status === 'running'} onSelect={() => setDialog('delete')}>
          Delete…
        </MenuItem>
      </Menu>
      {dialog === 'budget' && <BudgetDialog comparison={comparison} onClose={close} />}
      {dialog === 'delete' && (
        <DeleteDialog comparison={comparison} onDeleted={() => navigate({ page: 'comparisons' })} onClose={close} />
      )}
    </>
  );
}

function BudgetDialog({ comparison, onClose }: { comparison: Eval; onClose(): void }): ReactNode {
  const { done, total } = progressOf(comparison);
  const { id, spentUsd } = comparison;
  // What the rest would cost at the same rate with a fifth to spare, in whole cents.
  const suggested = (Math.ceil((120 * spentUsd * total) / Math.max(done, 1)) / 100).toFixed(2);
  const resume = (typed: string): Promise<unknown> => client.evals.resume({ id, budgetUsd: budgetIn(typed) ?? null });
  return (
    <DollarsDialog
      title="Raise the budget"
      description={`So far ${done} of ${formatCount(total, 'trial')} took ${spendingOf(comparison)}. None is paid for again.`}
      action="Resume"
      onSubmit={resume}
      onClose={onClose}
      label="Budget"
      hint="For the whole comparison, with what it has spent. Leave it empty for no limit."
      placeholder="No limit"
      initial={suggested}
    />
  );
}
