import { Check, Cloud, Ellipsis, Pencil, Server, Unplug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SearchProvider, SearchSettings } from '#shared/contract/web-search';
import { useAction } from '../../api/action';
import { api, client } from '../../api/client';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { ConfirmDialog } from '../../ui/Dialog';
import { Menu, MenuItem } from '../../ui/Menu';
import { ErrorNotice } from '../../ui/Notice';
import { toast } from '../../ui/toast-store';
import { KEY_PLACES } from '../key-storage';
import { Row } from '../Section';
import { SearchDialog } from './SearchDialog';

type SearchRowProps = { provider: SearchProvider; settings: SearchSettings };

const KINDS = { key: 'A hosted service, with an API key', address: 'Your own server, with no key' };

export function SearchRow({ provider, settings: { providers, inUse, keyStorage } }: SearchRowProps): ReactNode {
  const { name, label, needs, connected, address, variable, keySource } = provider;
  const [dialog, setDialog] = useState<'connect' | 'disconnect'>();
  const close = (): void => setDialog(undefined);
  const choose = useAction(api.tools.chooseSearch.mutationOptions());
  const test = useAction(
    api.tools.testSearch.mutationOptions({
      onSuccess: () => toast.success(`${label} answers.`),
      meta: { inline: true },
    }),
  );
  const Icon = needs === 'key' ? Cloud : Server;
  const canBeChosen = inUse !== name && !providers.some((each) => each.variable);
  const origin = variable ? `Set by ${variable}` : keySource && KEY_PLACES[keySource].kept;
  const state = inUse === name ? <Badge tone="success">In use</Badge> : <Badge>Connected</Badge>;

  return (
    <Row
      label={label}
      icon={<Icon className="text-faint" />}
      badge={connected && (test.isError ? <Badge tone="danger">Failing</Badge> : state)}
      detail={connected ? [address, origin].filter(Boolean).join(' · ') : KINDS[needs]}
      below={connected && <ErrorNotice error={test.error} />}
    >
      {connected ? (
        <Button size="sm" busy={test.isPending} onClick={() => test.mutate({ provider: name })}>
          Test
        </Button>
      ) : (
        <Button size="sm" onClick={() => setDialog('connect')}>
          Connect
        </Button>
      )}
      {connected && !variable && (
        <Menu trigger={<Button size="sm" variant="ghost" icon={Ellipsis} aria-label={`More for ${label}`} />}>
          {canBeChosen && (
            <MenuItem icon={Check} onSelect={() => choose.mutate({ provider: name })}>
              Use for searches
            </MenuItem>
          )}
          <MenuItem icon={Pencil} onSelect={() => setDialog('connect')}>
            Change…
          </MenuItem>
          <MenuItem icon={Unplug} danger onSelect={() => setDialog('disconnect')}>
            Disconnect…
          </MenuItem>
        </Menu>
      )}
      {dialog === 'connect' && (
        <SearchDialog provider={provider} keyStorage={keyStorage} onConnected={test.reset} onClose={close} />
      )}
      {dialog === 'disconnect' && (
        <ConfirmDialog
          title={`Disconnect ${label}?`}
          description={`Its ${needs} is deleted from this computer.`}
          action="Disconnect"
          danger
          onConfirm={() => client.tools.disconnectSearch({ provider: name })}
          onClose={close}
        />
      )}
    </Row>
  );
}
