import { Check, Cloud, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SearchProvider, SearchSettings } from '#shared/contract/web-search';
import { useAction } from '../../api/action';
import { api, client } from '../../api/client';
import { Badge } from '../../ui/Badge';
import { MenuItem } from '../../ui/Menu';
import { ErrorNotice } from '../../ui/Notice';
import { toast } from '../../ui/toast-store';
import { KEY_PLACES } from '../key-storage';
import { ProviderActions } from '../ProviderActions';
import { Row } from '../Section';
import { SearchDialog } from './SearchDialog';

type SearchRowProps = { provider: SearchProvider; settings: SearchSettings };

const KINDS = { key: 'A hosted service, with an API key', address: 'Your own server, with no key' };

export function SearchRow({ provider, settings: { providers, inUse, keyStorage } }: SearchRowProps): ReactNode {
  const { name, label, needs, connected, address, variable, keySource } = provider;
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
      <ProviderActions
        provider={provider}
        testing={test.isPending}
        onTest={() => test.mutate({ provider: name })}
        connectDialog={(close) => (
          <SearchDialog provider={provider} keyStorage={keyStorage} onConnected={test.reset} onClose={close} />
        )}
        loss={`Its ${needs} is deleted from this computer.`}
        onDisconnect={() => client.tools.disconnectSearch({ provider: name })}
      >
        {canBeChosen && (
          <MenuItem icon={Check} onSelect={() => choose.mutate({ provider: name })}>
            Use for searches
          </MenuItem>
        )}
      </ProviderActions>
    </Row>
  );
}
