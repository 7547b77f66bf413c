import { useQuery } from '@tanstack/react-query';
import { Cloud, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ModelSettings, Provider } from '#shared/contract/models';
import { client } from '../../api/client';
import { Badge } from '../../ui/Badge';
import { formatCount } from '../../ui/format';
import { ErrorNotice } from '../../ui/Notice';
import { toast } from '../../ui/toast-store';
import { KEY_PLACES } from '../key-storage';
import { ProviderActions } from '../ProviderActions';
import { Row } from '../Section';
import { ConnectDialog } from './ConnectDialog';
import { modelList } from './model-list';

type ProviderRowProps = { provider: Provider; keyStorage: ModelSettings['keyStorage'] };

export function ProviderRow({ provider, keyStorage }: ProviderRowProps): ReactNode {
  const { id, label, connected, needsKey } = provider;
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
      <ProviderActions
        provider={provider}
        testing={models.isFetching}
        onTest={test}
        connectDialog={(close) => <ConnectDialog provider={provider} keyStorage={keyStorage} onClose={close} />}
        loss="Its address and key are deleted from this computer."
        onDisconnect={() => client.models.disconnect({ provider: id })}
      />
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
