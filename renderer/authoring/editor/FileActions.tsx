import { Pencil, Plus, Trash2, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { client } from '../../api/client';
import { IconButton } from '../../ui/Button';
import { ConfirmDialog } from '../../ui/Dialog';
import { Field } from '../../ui/Field';
import { FormDialog } from '../../ui/FormDialog';
import { Input } from '../../ui/Input';
import { type FileAddress, setEdit } from './edits';

/** Called after a file is added, renamed or removed, with the one to show next. */
type OnChanged = (file?: string) => Promise<void>;

export function NewFileButton({ path, onChanged }: { path: string; onChanged: OnChanged }): ReactNode {
  const [open, setOpen] = useState(false);
  async function add(file: string): Promise<void> {
    await client.authoring.writeFile({ path, file, text: '', basedOn: null });
    await onChanged(file);
  }
  return (
    <>
      <IconButton size="sm" icon={Plus} label="New file" onClick={() => setOpen(true)} />
      {open && <PathDialog title="New file" action="Create" initial="" onSubmit={add} onClose={() => setOpen(false)} />}
    </>
  );
}

type FileActionsProps = FileAddress & { isEdited: boolean; isMain: boolean; onChanged: OnChanged };

export function FileActions({ isEdited, isMain, onChanged, ...address }: FileActionsProps): ReactNode {
  const { file } = address;
  const [dialog, setDialog] = useState<'revert' | 'rename' | 'delete'>();
  const close = (): void => setDialog(undefined);
  return (
    <>
      {isEdited && <IconButton size="sm" icon={Undo2} label="Discard changes" onClick={() => setDialog('revert')} />}
      <IconButton size="sm" icon={Pencil} label="Rename file" disabled={isMain} onClick={() => setDialog('rename')} />
      <IconButton size="sm" icon={Trash2} label="Delete file" disabled={isMain} onClick={() => setDialog('delete')} />
      {dialog === 'revert' && (
        <ConfirmDialog
          title={`Discard your changes to ${file}?`}
          description="It goes back to what is saved."
          action="Discard"
          danger
          onConfirm={async () => setEdit(address, null)}
          onClose={close}
        />
      )}
      {dialog === 'rename' && (
        <PathDialog
          title="Rename file"
          action="Rename"
          initial={file}
          onSubmit={(to) => client.authoring.renameFile({ ...address, to }).then(() => onChanged(to))}
          onClose={close}
        />
      )}
      {dialog === 'delete' && (
        <ConfirmDialog
          title={`Delete ${file}?`}
          description="It is removed from the disk. Published revisions keep their copy."
          action="Delete"
          danger
          onConfirm={() => client.authoring.removeFile(address).then(() => onChanged())}
          onClose={close}
        />
      )}
    </>
  );
}

type PathDialogProps = {
  title: string;
  action: string;
  initial: string;
  onSubmit(file: string): Promise<void>;
  onClose(): void;
};

function PathDialog({ initial, onSubmit, ...dialog }: PathDialogProps): ReactNode {
  const [file, setFile] = useState(initial);
  return (
    <FormDialog {...dialog} onSubmit={() => onSubmit(file.trim())}>
      <Field label="Path" hint="Within the program. Folders are made as needed.">
        {(control) => (
          <Input
            {...control}
            required
            className="font-mono text-xs"
            value={file}
            onChange={(event) => setFile(event.target.value)}
          />
        )}
      </Field>
    </FormDialog>
  );
}
