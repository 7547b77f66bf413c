import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { Loaded } from '../../ui/States';
import { Rows, SettingsSection } from '../Section';
import { Caps } from './Caps';
import { DefaultModel } from './DefaultModel';
import { Prices } from './Prices';
import { ProviderRow } from './ProviderRow';
import { Spending } from './Spending';

export function Models(): ReactNode {
  const query = useQuery(api.models.settings.queryOptions());
  return (
    <Loaded query={query}>
      {(settings) => (
        <>
          {settings.providers.some(({ connected }) => connected) && (
            <SettingsSection title="Usage">
              <Rows>
                <DefaultModel settings={settings} />
                <Spending settings={settings} />
              </Rows>
            </SettingsSection>
          )}
          <SettingsSection title="Providers" description="A key goes only to its provider. No program can read it.">
            <Rows>
              {settings.providers.map((provider) => (
                <ProviderRow key={provider.id} provider={provider} keyStorage={settings.keyStorage} />
              ))}
            </Rows>
          </SettingsSection>
          <Caps caps={settings.caps} />
          <Prices settings={settings} />
        </>
      )}
    </Loaded>
  );
}
