import { type ReactNode, useState } from 'react';
import type { SearchProvider, SearchSettings } from '#shared/contract/web-search';
import { client } from '../../api/client';
import { ExternalLink } from '../../ui/ExternalLink';
import { Field } from '../../ui/Field';
import { FormDialog } from '../../ui/FormDialog';
import { Input } from '../../ui/Input';
import { KEY_PLACES } from '../key-storage';

type SearchDialogProps = {
  provider: SearchProvider;
  keyStorage: SearchSettings['keyStorage'];
  onConnected(): void;
  onClose(): void;
};

export function SearchDialog({ provider, keyStorage, onConnected, onClose }: SearchDialogProps): ReactNode {
  const { name, label, needs, website, connected, address = '' } = provider;
  const [entry, setEntry] = useState(address);
  const field =
    needs === 'key'
      ? { label: 'API key', hint: KEY_PLACES[keyStorage].promised }
      : { label: 'Address', hint: 'Its home page. The json format must be on in its settings.' };
  const input =
    needs === 'key'
      ? {
          type: 'password',
          required: !connected,
          placeholder: connected ? 'Leave empty to keep the saved key' : undefined,
        }
      : { type: 'url', required: true, placeholder: 'http://127.0.0.1:8888', className: 'font-mono text-xs' };
  return (
    <FormDialog
      title={label}
      description="It is tested with one search, and saved only if that works."
      action="Connect"
      onSubmit={() => client.tools.connectSearch({ provider: name, entry }).then(onConnected)}
      onClose={onClose}
    >
      <Field {...field}>
        {(control) => (
          <Input {...control} {...input} value={entry} onChange={(event) => setEntry(event.target.value)} />
        )}
      </Field>
      <p className="text-xs">
        <ExternalLink href={website}>
          {needs === 'key' ? `Get a key from ${label}` : `How to run ${label}`}
        </ExternalLink>
      </p>
    </FormDialog>
  );
}
