import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, client } from '../api/client';
import { Field } from '../ui/Field';
import { FolderField } from '../ui/FolderField';
import { FormDialog } from '../ui/FormDialog';
import { Input } from '../ui/Input';
import { navigate } from '../window/navigation';
import { FormatChoice } from './FormatChoice';

export function NewProgramDialog({ onClose }: { onClose(): void }): ReactNode {
  const { data: formats = [] } = useQuery(api.catalog.formats.queryOptions());
  const [name, setName] = useState('');
  const [chosen, setChosen] = useState<string>();
  const [folder, setFolder] = useState('');
  const format = chosen ?? formats[0]?.id ?? '';

  async function create(): Promise<void> {
    const { path } = await client.authoring.create({ name: name.trim(), format, folder });
    navigate({ page: 'authoring', path });
  }

  return (
    <FormDialog title="New program" action="Create" onSubmit={create} onClose={onClose}>
      <Field label="Name">
        {(control) => (
          <Input
            {...control}
            required
            placeholder="weekly_digest"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        )}
      </Field>
      <FormatChoice formats={formats} value={format} onChange={setChosen} />
      <Field label="Folder" optional hint="Without one, it is kept among your drafts in the data folder.">
        {(control) => <FolderField {...control} value={folder} onChange={setFolder} />}
      </Field>
    </FormDialog>
  );
}
