import { useMutation } from '@tanstack/react-query';
import { Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ChatSummary } from '#shared/contract/chats';
import { api, client } from '../api/client';
import { currentRoute, navigate } from '../app/navigation';
import { Button } from '../ui/Button';
import { ConfirmDialog, Dialog } from '../ui/Dialog';
import { Form } from '../ui/form/SchemaForm';
import { Input } from '../ui/Input';
import { Menu, MenuItem } from '../ui/Menu';
import { ErrorNotice } from '../ui/Notice';

export function ChatMenu({
  chat,
  label,
  className,
}: {
  chat: ChatSummary;
  label: string;
  className?: string;
}): ReactNode {
  const [dialog, setDialog] = useState<'rename' | 'delete'>();
  const close = (): void => setDialog(undefined);
  async function remove(): Promise<void> {
    await client.chats.remove({ id: chat.id });
    const route = currentRoute();
    if (route.page === 'chat' && route.id === chat.id) navigate({ page: 'chat' });
  }
  return (
    <>
      <Menu trigger={<Button size="sm" variant="ghost" icon={Ellipsis} aria-label={label} className={className} />}>
        <MenuItem icon={Pencil} onSelect={() => setDialog('rename')}>
          Rename
        </MenuItem>
        <MenuItem icon={Trash2} danger onSelect={() => setDialog('delete')}>
          Delete
        </MenuItem>
      </Menu>
      {dialog === 'rename' && <RenameDialog chat={chat} onClose={close} />}
      {dialog === 'delete' && (
        <ConfirmDialog
          danger
          title={`Delete “${chat.title}”?`}
          description="Its messages are deleted for good. Its runs stay in Runs."
          action="Delete"
          onConfirm={remove}
          onClose={close}
        />
      )}
    </>
  );
}

function RenameDialog({ chat, onClose }: { chat: ChatSummary; onClose(): void }): ReactNode {
  const [title, setTitle] = useState(chat.title);
  const rename = useMutation(api.chats.rename.mutationOptions({ onSuccess: onClose, meta: { inline: true } }));
  return (
    <Dialog title="Rename chat" onClose={onClose}>
      <Form className="flex gap-2" onSubmit={() => rename.mutate({ id: chat.id, title })}>
        <Input aria-label="Title" value={title} onChange={(event) => setTitle(event.target.value)} />
        <Button type="submit" variant="primary" className="h-8" disabled={title.trim() === ''} busy={rename.isPending}>
          Rename
        </Button>
      </Form>
      <ErrorNotice error={rename.error} className="mt-3" />
    </Dialog>
  );
}
