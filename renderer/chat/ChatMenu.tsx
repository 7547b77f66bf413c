import { Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ChatSummary } from '#shared/contract/chats';
import { api, client, queryClient } from '../api/client';
import { Button } from '../ui/Button';
import { ConfirmDialog } from '../ui/Dialog';
import { FormDialog } from '../ui/FormDialog';
import { Input } from '../ui/Input';
import { Menu, MenuItem } from '../ui/Menu';
import { currentRoute, navigate } from '../window/navigation';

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
    // Back would show the window's copy until the host had answered.
    await queryClient.resetQueries({ queryKey: api.chats.show.queryKey({ input: { id: chat.id } }) });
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
  return (
    <FormDialog
      title="Rename chat"
      action="Rename"
      onSubmit={() => client.chats.rename({ id: chat.id, title })}
      onClose={onClose}
    >
      <Input
        required
        pattern=".*\S.*"
        title="A title needs more than spaces."
        aria-label="Title"
        value={title}
        onChange={(event) => setTitle(event.target.value)}
      />
    </FormDialog>
  );
}
