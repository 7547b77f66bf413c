import type { ReactNode } from 'react';
import { client } from '../api/client';
import { ConfirmDialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';

type DeleteRunsDialogProps = { ids: string[]; onDeleted(): void; onClose(): void };

export function DeleteRunsDialog({ ids, onDeleted, onClose }: DeleteRunsDialogProps): ReactNode {
  return (
    <ConfirmDialog
      title={`Delete ${formatCount(ids.length, 'run')}?`}
      description="Input, steps, results, child runs and recorded outcomes are erased for good, and comparisons no longer count them. Files in the working folder and earlier backups stay."
      action="Delete"
      danger
      onConfirm={() => client.runs.remove({ ids }).then(onDeleted)}
      onClose={onClose}
    />
  );
}
