import { Copy, Ellipsis, History, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Workspace } from '#shared/contract/authoring';
import { opener } from '../../chat/chats';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Menu, MenuItem } from '../../ui/Menu';
import { toast } from '../../ui/toast-store';
import { RevisionHistory } from '../RevisionHistory';

export function ProgramMenu({ workspace: { path, name, published } }: { workspace: Workspace }): ReactNode {
  const [dialog, setDialog] = useState<'history'>();
  const close = (): void => setDialog(undefined);
  return (
    <>
      <Menu trigger={<Button variant="ghost" icon={Ellipsis} aria-label="More actions" />}>
        <MenuItem icon={Play} disabled={!published} onSelect={() => opener.openForm({ name })}>
          Use the published revision
        </MenuItem>
        <MenuItem icon={History} disabled={!published} onSelect={() => setDialog('history')}>
          Revisions
        </MenuItem>
        <MenuItem icon={Copy} onSelect={() => navigator.clipboard.writeText(path).catch(toast.error)}>
          Copy the path
        </MenuItem>
      </Menu>
      {dialog === 'history' && (
        <Dialog wide title={`Revisions of ${name}`} onClose={close}>
          <RevisionHistory name={name} />
        </Dialog>
      )}
    </>
  );
}
