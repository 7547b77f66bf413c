import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, client } from '../api/client';
import { lookOf } from '../formats';
import { FormatIcon } from '../programs/FormatIcon';
import { Field } from '../ui/Field';
import { FolderField } from '../ui/FolderField';
import { FormDialog } from '../ui/FormDialog';
import { Input } from '../ui/Input';
import { navigate } from '../window/navigation';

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
      <fieldset>
        <legend className="mb-1.5 font-medium">Format</legend>
        <div className="space-y-1.5">
          {formats.map(({ id, label }) => (
            <label key={id} className="control flex h-8 items-center gap-2 has-checked:border-accent">
              <input
                type="radio"
                name="format"
                aria-label={label}
                aria-description={lookOf(id).purpose}
                className="accent-accent outline-offset-1"
                checked={id === format}
                onChange={() => setChosen(id)}
              />
              <FormatIcon format={id} className="size-3.5 text-muted" />
              {label}
              <span className="ml-auto truncate text-faint text-xs">{lookOf(id).purpose}</span>
            </label>
          ))}
        </div>
      </fieldset>
      <Field label="Folder" optional hint="Without one, it is kept among your drafts in the data folder.">
        {(control) => <FolderField {...control} value={folder} onChange={setFolder} />}
      </Field>
    </FormDialog>
  );
}
