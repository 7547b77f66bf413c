import type { ReactNode } from 'react';
import { api, client, queryClient } from '../api/client';
import { ConfirmDialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';

type DeleteRunsDialogProps = { ids: string[]; onDeleted(): void; onClose(): void };

export function DeleteRunsDialog({ ids, onDeleted, onClose }: DeleteRunsDialogProps): ReactNode {
  async function remove(): Promise<void> {
    await client.runs.remove({ ids });
    onDeleted();
    // Going back would show a kept copy until the host had said that it is gone.
    for (const id of ids) void queryClient.resetQueries({ queryKey: api.runs.show.key({ input: { id } }) });
  }
  return (
    <ConfirmDialog
      title={`Delete ${formatCount(ids.length, 'run')}?`}
      description="Input, steps, results, child runs and recorded outcomes are erased for good, and comparisons no longer count them. Files in the working folder and earlier backups stay."
      action="Delete"
      danger
      onConfirm={remove}
      onClose={onClose}
    />
  );
}
