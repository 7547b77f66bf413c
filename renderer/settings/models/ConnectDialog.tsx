import { type ReactNode, useState } from 'react';
import type { ModelSettings, Provider } from '#shared/contract/models';
import { client, queryClient } from '../../api/client';
import { Field } from '../../ui/Field';
import { FormDialog } from '../../ui/FormDialog';
import { Input } from '../../ui/Input';
import { KEY_PLACES } from '../key-storage';
import { modelList } from './model-list';

type ConnectDialogProps = { provider: Provider; keyStorage: ModelSettings['keyStorage']; onClose(): void };

export function ConnectDialog({ provider, keyStorage, onClose }: ConnectDialogProps): ReactNode {
  const { id, label, needsKey, keySource } = provider;
  const [key, setKey] = useState('');
  const [baseUrl, setBaseUrl] = useState(provider.baseUrl);
  // A saved key is never sent to another address.
  const keepsKey = keySource !== undefined && baseUrl === provider.baseUrl;

  async function connect(): Promise<void> {
    const names = await client.models.connect({ provider: id, key, baseUrl });
    queryClient.setQueryData(modelList(id).queryKey, names);
  }

  const keyField = (
    <Field label="API key" optional={!needsKey} hint={KEY_PLACES[keyStorage].promised}>
      {(control) => (
        <Input
          {...control}
          type="password"
          required={needsKey && !keepsKey}
          placeholder={keepsKey ? 'Leave empty to keep the saved key' : undefined}
          value={key}
          onChange={(event) => setKey(event.target.value)}
        />
      )}
    </Field>
  );
  return (
    <FormDialog
      title={label}
      description="The connection is tested first, and saved only if it works."
      action="Connect"
      onSubmit={connect}
      onClose={onClose}
    >
      {needsKey && keyField}
      {baseUrl !== undefined && (
        <Field label="Address" hint="Any OpenAI-compatible server. It usually ends in /v1.">
          {(control) => (
            <Input
              {...control}
              type="url"
              required
              placeholder="http://127.0.0.1:8000/v1"
              className="font-mono text-xs"
              value={baseUrl}
              onChange={(event) => setBaseUrl(event.target.value)}
            />
          )}
        </Field>
      )}
      {!needsKey && keyField}
    </FormDialog>
  );
}
