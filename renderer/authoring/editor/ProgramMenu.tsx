import { Columns3, Copy, Ellipsis, History, Play, TextCursorInput, WandSparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Workspace } from '#shared/contract/authoring';
import { opener } from '../../chat/chats';
import { compareHere } from '../../compare/places';
import { showProgram } from '../../programs/Filters';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Menu, MenuItem } from '../../ui/Menu';
import { toast } from '../../ui/toast-store';
import { DescribeDialog } from '../describe/DescribeDialog';
import { useCanRevise } from '../describe/formats';
import { usePublished } from '../published';
import { RevisionHistory } from '../RevisionHistory';

type ProgramMenuProps = { workspace: Workspace; onTryWithInput(): void };

export function ProgramMenu({
  workspace: { path, name, format, published },
  onTryWithInput,
}: ProgramMenuProps): ReactNode {
  const [dialog, setDialog] = useState<'history' | 'revise'>();
  const canRevise = useCanRevise(format);
  const program = usePublished(name);
  const use = (): unknown => (program?.usable ? opener.openForm({ name }) : showProgram(program?.id));
  const close = (): void => setDialog(undefined);
  return (
    <>
      <Menu trigger={<Button variant="ghost" icon={Ellipsis} aria-label="More actions" />}>
        <MenuItem icon={TextCursorInput} onSelect={onTryWithInput}>
          Try with other input
        </MenuItem>
        <MenuItem icon={Play} disabled={!program} onSelect={use}>
          Use the published revision
        </MenuItem>
        <MenuItem icon={History} disabled={!published} onSelect={() => setDialog('history')}>
          Revisions
        </MenuItem>
        <MenuItem icon={Columns3} onSelect={compareHere}>
          Compare…
        </MenuItem>
        {canRevise && (
          <MenuItem icon={WandSparkles} disabled={!published} onSelect={() => setDialog('revise')}>
            Revise with a model
          </MenuItem>
        )}
        <MenuItem icon={Copy} onSelect={() => navigator.clipboard.writeText(path).catch(toast.error)}>
          Copy the path
        </MenuItem>
      </Menu>
      {dialog === 'revise' && <DescribeDialog revise={name} onClose={close} />}
      {dialog === 'history' && (
        <Dialog wide title={`Revisions of ${name}`} onClose={close}>
          <RevisionHistory name={name} />
        </Dialog>
      )}
    </>
  );
}
