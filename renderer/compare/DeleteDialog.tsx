import type { ReactNode } from 'react';
import type { EvalSummary } from '#shared/contract/evals';
import { client } from '../api/client';
import { ConfirmDialog } from '../ui/Dialog';
import { titleOf } from './summary';

type DeleteDialogProps = { comparison: EvalSummary; onDeleted?(): void; onClose(): void };

export function DeleteDialog({ comparison, onDeleted, onClose }: DeleteDialogProps): ReactNode {
  return (
    <ConfirmDialog
      danger
      title={`Delete this comparison of ${titleOf(comparison)}?`}
      description="Its trials go with it, and their verdicts leave the program's Outcomes. The past runs that its cases came from stay."
      action="Delete"
      onConfirm={() => client.evals.remove({ id: comparison.id }).then(onDeleted)}
      onClose={onClose}
    />
  );
}
