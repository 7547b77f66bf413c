import { useMutation } from '@tanstack/react-query';
import { Download, Ellipsis, Radio, RotateCcw, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Run } from '#shared/contract/runs';
import { api } from '../api/client';
import { Button } from '../ui/Button';
import { saveAsFile } from '../ui/CopyButton';
import { Menu, MenuItem } from '../ui/Menu';
import { navigate } from '../window/navigation';
import { DeleteRunsDialog } from './DeleteRunsDialog';
import { RerunDialog } from './RerunDialog';
import { CancelButton } from './RunControls';
import { SignalDialog } from './waits/SignalDialog';

export function RunActions({ run }: { run: Run }): ReactNode {
  const [dialog, setDialog] = useState<'rerun' | 'signal' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const exportRun = useMutation(
    api.runs.export.mutationOptions({
      onSuccess: (record) => saveAsFile(`${run.program}-${run.id}.json`, JSON.stringify(record, null, 2)),
    }),
  );
  return (
    <>
      <CancelButton run={run} />
      {run.finishedAt && (
        <Button icon={RotateCcw} onClick={() => setDialog('rerun')}>
          Run again
        </Button>
      )}
      <Menu trigger={<Button variant="ghost" icon={Ellipsis} aria-label="More actions" />}>
        <MenuItem icon={Download} onSelect={() => exportRun.mutate({ id: run.id })}>
          Export as JSON
        </MenuItem>
        {run.finishedAt ? (
          <MenuItem icon={Trash2} danger disabled={run.parentId !== undefined} onSelect={() => setDialog('delete')}>
            Delete…
          </MenuItem>
        ) : (
          <MenuItem icon={Radio} onSelect={() => setDialog('signal')}>
            Send a signal…
          </MenuItem>
        )}
      </Menu>
      {dialog === 'rerun' && <RerunDialog runId={run.id} onClose={close} />}
      {dialog === 'signal' && <SignalDialog runId={run.id} onClose={close} />}
      {dialog === 'delete' && (
        <DeleteRunsDialog ids={[run.id]} onDeleted={() => navigate({ page: 'runs' })} onClose={close} />
      )}
    </>
  );
}
