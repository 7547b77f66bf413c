import { useQuery } from '@tanstack/react-query';
import { Columns3, Download, Ellipsis, FlaskConical, FolderDown, Radio, RotateCcw, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Run } from '#shared/contract/runs';
import { filesIn } from '#shared/files';
import { useAction } from '../api/action';
import { api, client } from '../api/client';
import { saveFile } from '../api/files';
import { occasionOf, setUpComparison } from '../compare/places';
import { Button } from '../ui/Button';
import { saveAsFile } from '../ui/CopyButton';
import { Menu, MenuItem } from '../ui/Menu';
import { Tooltip } from '../ui/Tooltip';
import { returnTo } from '../window/navigation';
import { DeleteRunsDialog } from './DeleteRunsDialog';
import { RerunDialog } from './RerunDialog';
import { CancelButton } from './RunControls';
import { canBecomeTest, SaveTestDialog } from './SaveTestDialog';
import { SignalDialog } from './waits/SignalDialog';

/** Each chunk becomes a blob as it comes, which the browser may keep on disk. */
async function saveExport({ id, program }: Run): Promise<void> {
  const chunks: Blob[] = [];
  for await (const text of await client.runs.exportText({ id, indent: 2 })) chunks.push(new Blob([text]));
  saveAsFile(`${program}-${id}.json`, new Blob(chunks));
}

export function RunActions({ run }: { run: Run }): ReactNode {
  const [dialog, setDialog] = useState<'rerun' | 'test' | 'signal' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const exportRun = useAction({ mutationFn: saveExport });
  const exportWithFiles = useAction({ mutationFn: saveFile });
  const hasFiles = run.files.length > 0 || filesIn(run.input).length > 0;
  return (
    <>
      <CancelButton run={run} />
      {canBecomeTest(run) && (
        <Button icon={FlaskConical} onClick={() => setDialog('test')}>
          Save as test
        </Button>
      )}
      {run.finishedAt && !run.trial && (
        <Tooltip content="A new run of the same code, which does everything again">
          <Button icon={RotateCcw} onClick={() => setDialog('rerun')}>
            Run again
          </Button>
        </Tooltip>
      )}
      <Menu trigger={<Button variant="ghost" icon={Ellipsis} aria-label="More actions" />}>
        <MenuItem icon={Columns3} onSelect={() => setUpComparison(occasionOf(run))}>
          Compare…
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => exportRun.mutate(run)}>
          Export as JSON
        </MenuItem>
        {run.finishedAt && hasFiles && (
          <MenuItem icon={FolderDown} onSelect={() => exportWithFiles.mutate({ exportOf: run.id })}>
            Export with files
          </MenuItem>
        )}
        {run.finishedAt ? (
          <MenuItem icon={Trash2} danger disabled={run.parentId !== undefined} onSelect={() => setDialog('delete')}>
            Delete…
          </MenuItem>
        ) : (
          <SignalItem id={run.id} onSelect={() => setDialog('signal')} />
        )}
      </Menu>
      {dialog === 'rerun' && <RerunDialog runId={run.id} onClose={close} />}
      {dialog === 'test' && <SaveTestDialog runId={run.id} onClose={close} />}
      {dialog === 'signal' && <SignalDialog runId={run.id} draftKey={`run:${run.id}:signal`} onClose={close} />}
      {dialog === 'delete' && <DeleteRunsDialog ids={[run.id]} onDeleted={() => returnTo('runs')} onClose={close} />}
    </>
  );
}

/** Apart, so that the program is asked for its signals only while the menu is open. */
function SignalItem({ id, onSelect }: { id: string; onSelect(): void }): ReactNode {
  const signals = useQuery(api.runs.signals.queryOptions({ input: { id } })).data;
  return (
    <MenuItem icon={Radio} disabled={signals?.others === false && signals.expected.length === 0} onSelect={onSelect}>
      Send a signal…
    </MenuItem>
  );
}
