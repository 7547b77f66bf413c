import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { Loaded } from '../../ui/States';
import { Rows, SettingsSection } from '../Section';
import { SearchRow } from './SearchRow';

export function WebSearch(): ReactNode {
  const query = useQuery(api.tools.searchSettings.queryOptions());
  return (
    <SettingsSection
      title="Providers"
      description="Programs and agents search through the one in use. No program can read its key."
    >
      <Loaded query={query}>
        {(settings) => (
          <Rows>
            {settings.providers.map((provider) => (
              <SearchRow key={provider.name} provider={provider} settings={settings} />
            ))}
          </Rows>
        )}
      </Loaded>
    </SettingsSection>
  );
}
