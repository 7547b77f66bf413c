import { useQueries, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { ModelSettings } from '#shared/contract/models';
import { useAction } from '../../api/action';
import { api, queryClient } from '../../api/client';
import { Select } from '../../ui/Input';
import { Row } from '../Section';
import { modelList } from './model-list';

export function DefaultModel({ settings: { providers, defaultModel } }: { settings: ModelSettings }): ReactNode {
  const connected = providers.filter((provider) => provider.connected);
  const lists = useQueries({ queries: connected.map(({ id }) => modelList(id)) });
  const groups = connected.map(({ id, label }, index) => ({
    label,
    models: (lists[index]?.data ?? []).map((name) => ({ name, value: `${id}/${name}` })),
  }));
  const choose = useAction(
    api.models.setDefault.mutationOptions({
      onSuccess: () => queryClient.invalidateQueries({ queryKey: api.models.settings.key() }),
    }),
  );
  const readiness = useQuery(api.models.readiness.queryOptions({ input: { named: [] } })).data;
  const inUse = defaultModel ?? (readiness?.state === 'ready' ? readiness.defaultModel : '');
  const chosen = choose.isPending ? choose.variables.model : inUse;
  const isListed = groups.some(({ models }) => models.some(({ value }) => value === chosen));
  return (
    <Row label="Default model" detail="For chat, and for programs that name no model.">
      <Select
        aria-label="Default model"
        className="w-56"
        value={chosen}
        onChange={(event) => choose.mutate({ model: event.target.value })}
      >
        {!isListed && (
          <option value={chosen} disabled>
            {chosen || 'Choose a model'}
          </option>
        )}
        {groups.map(({ label, models }) => (
          <optgroup key={label} label={label}>
            {models.map(({ name, value }) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </optgroup>
        ))}
      </Select>
    </Row>
  );
}
