import { useQuery } from '@tanstack/react-query';
import { Cloud, Ellipsis, Pencil, Server, Unplug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ModelSettings, Provider } from '#shared/contract/models';
import { client } from '../../api/client';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { ConfirmDialog } from '../../ui/Dialog';
import { formatCount } from '../../ui/format';
import { Menu, MenuItem } from '../../ui/Menu';
import { ErrorNotice } from '../../ui/Notice';
import { toast } from '../../ui/toast-store';
import { KEY_PLACES } from '../key-storage';
import { Row } from '../Section';
import { ConnectDialog } from './ConnectDialog';
import { modelList } from './model-list';

type ProviderRowProps = { provider: Provider; keyStorage: ModelSettings['keyStorage'] };

export function ProviderRow({ provider, keyStorage }: ProviderRowProps): ReactNode {
  const { id, label, connected, needsKey, variable } = provider;
  const [dialog, setDialog] = useState<'connect' | 'disconnect'>();
  const close = (): void => setDialog(undefined);
  const models = useQuery({ ...modelList(id), enabled: connected });
  const Icon = needsKey ? Cloud : Server;

  async function test(): Promise<void> {
    const { data, isSuccess } = await models.refetch();
    if (isSuccess) toast.success(`${label} answers, with ${formatCount(data.length, 'model')}.`);
  }

  return (
    <Row
      label={label}
      icon={<Icon className="text-faint" />}
      badge={
        connected && (models.isError ? <Badge tone="danger">Failing</Badge> : <Badge tone="success">Connected</Badge>)
      }
      detail={connected && describeConnection(provider)}
      below={connected && (models.isError ? <ErrorNotice error={models.error} /> : <ModelNames names={models.data} />)}
    >
      {connected ? (
        <Button size="sm" busy={models.isFetching} onClick={test}>
          Test
        </Button>
      ) : (
        <Button size="sm" onClick={() => setDialog('connect')}>
          Connect
        </Button>
      )}
      {connected && !variable && (
        <Menu trigger={<Button size="sm" variant="ghost" icon={Ellipsis} aria-label={`More for ${label}`} />}>
          <MenuItem icon={Pencil} onSelect={() => setDialog('connect')}>
            Change…
          </MenuItem>
          <MenuItem icon={Unplug} danger onSelect={() => setDialog('disconnect')}>
            Disconnect…
          </MenuItem>
        </Menu>
      )}
      {dialog === 'connect' && <ConnectDialog provider={provider} keyStorage={keyStorage} onClose={close} />}
      {dialog === 'disconnect' && (
        <ConfirmDialog
          title={`Disconnect ${label}?`}
          description="Its address and key are deleted from this computer."
          action="Disconnect"
          danger
          onConfirm={() => client.models.disconnect({ provider: id })}
          onClose={close}
        />
      )}
    </Row>
  );
}

function describeConnection({ baseUrl, keySource, variable }: Provider): string {
  const origin =
    (variable && `Set by ${variable}`) || (keySource && keySource !== 'environment' && KEY_PLACES[keySource].kept);
  return [baseUrl, origin].filter(Boolean).join(' · ');
}

function ModelNames({ names }: { names?: string[] }): ReactNode {
  if (!names) return null;
  if (names.length === 0) return <p className="ml-7 text-warning text-xs">It has no models. Load one, then test it.</p>;
  return (
    <details className="-mt-1.5 ml-7 text-xs">
      <summary className="w-fit disclosure text-muted">{formatCount(names.length, 'model')}</summary>
      <ul className="mt-1 columns-2 font-mono text-muted wrap-anywhere">
        {names.map((name) => (
          <li key={name}>{name}</li>
        ))}
      </ul>
    </details>
  );
}
