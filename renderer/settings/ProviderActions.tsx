import { Ellipsis, Pencil, Unplug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/Button';
import { ConfirmDialog } from '../ui/Dialog';
import { Menu, MenuItem } from '../ui/Menu';

type ProviderActionsProps = {
  /** One that a `variable` connects cannot be changed here. */
  provider: { label: string; connected: boolean; variable?: string };
  testing: boolean;
  onTest(): void;
  connectDialog(close: () => void): ReactNode;
  /** Says what disconnecting deletes. */
  loss: string;
  onDisconnect(): Promise<void>;
  /** Further items, at the top of the menu. */
  children?: ReactNode;
};

/** Connecting, testing, changing and disconnecting a provider of models or of web search. */
export function ProviderActions(props: ProviderActionsProps): ReactNode {
  const { provider, testing, onTest, connectDialog, loss, onDisconnect, children } = props;
  const { label, connected, variable } = provider;
  const [dialog, setDialog] = useState<'connect' | 'disconnect'>();
  const close = (): void => setDialog(undefined);
  return (
    <>
      {connected ? (
        <Button size="sm" busy={testing} onClick={onTest}>
          Test
        </Button>
      ) : (
        <Button size="sm" onClick={() => setDialog('connect')}>
          Connect
        </Button>
      )}
      {connected && !variable && (
        <Menu trigger={<Button size="sm" variant="ghost" icon={Ellipsis} aria-label={`More for ${label}`} />}>
          {children}
          <MenuItem icon={Pencil} onSelect={() => setDialog('connect')}>
            Change…
          </MenuItem>
          <MenuItem icon={Unplug} danger onSelect={() => setDialog('disconnect')}>
            Disconnect…
          </MenuItem>
        </Menu>
      )}
      {dialog === 'connect' && connectDialog(close)}
      {dialog === 'disconnect' && (
        <ConfirmDialog
          title={`Disconnect ${label}?`}
          description={loss}
          action="Disconnect"
          danger
          onConfirm={onDisconnect}
          onClose={close}
        />
      )}
    </>
  );
}
