import { useQueries } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { HIGHEST_PRICE, type ModelPrice, type Price, type Provider } from '#shared/contract/models';
import { client } from '../../api/client';
import { DollarsInput } from '../../ui/DollarsInput';
import { dollarsIn } from '../../ui/dollars';
import { Field } from '../../ui/Field';
import { FormDialog } from '../../ui/FormDialog';
import { Input } from '../../ui/Input';
import { modelList } from './model-list';

const AMOUNTS: { key: keyof Price; label: string; optional?: boolean }[] = [
  { key: 'input', label: 'Input' },
  { key: 'output', label: 'Output' },
  { key: 'cached', label: 'Cache read', optional: true },
  { key: 'cacheWrite', label: 'Cache write', optional: true },
];

type PriceDialogProps = { price?: ModelPrice; providers: Provider[]; onClose(): void };

export function PriceDialog({ price, providers, onClose }: PriceDialogProps): ReactNode {
  const [model, setModel] = useState(price?.model ?? '');
  const [typed, setTyped] = useState(Object.fromEntries(AMOUNTS.map(({ key }) => [key, String(price?.[key] ?? '')])));

  function save(): Promise<void> {
    const amounts = AMOUNTS.map(({ key, label }) => [
      key,
      dollarsIn(typed[key] ?? '', `the price of ${label.toLowerCase()}`, { most: HIGHEST_PRICE }),
    ]);
    return client.models.setPrice({ model, ...(Object.fromEntries(amounts) as Price) });
  }

  return (
    <FormDialog
      title={price ? `Price of ${price.model}` : 'Add a price'}
      description="In US dollars per million tokens. It applies from now on."
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      {!price && <ModelField providers={providers} model={model} onChange={setModel} />}
      <div className="grid grid-cols-2 gap-4">
        {AMOUNTS.map(({ key, label, optional }) => (
          <Field key={key} label={label} optional={optional}>
            {(control) => (
              <DollarsInput
                {...control}
                required={!optional}
                placeholder={optional ? 'Same as input' : undefined}
                value={typed[key]}
                onChange={(event) => setTyped({ ...typed, [key]: event.target.value })}
              />
            )}
          </Field>
        ))}
      </div>
    </FormDialog>
  );
}

type ModelFieldProps = { providers: Provider[]; model: string; onChange(model: string): void };

function ModelField({ providers, model, onChange }: ModelFieldProps): ReactNode {
  const listId = useId();
  const lists = useQueries({ queries: providers.map(({ id }) => modelList(id)) });
  const known = providers.flatMap(({ id }, index) =>
    ['*', ...(lists[index]?.data ?? [])].map((name) => `${id}/${name}`),
  );
  return (
    <>
      <Field label="Model" hint="Write provider/name, or local/* for every model on your custom server.">
        {(control) => (
          <Input {...control} required list={listId} value={model} onChange={(event) => onChange(event.target.value)} />
        )}
      </Field>
      <datalist id={listId}>
        {known.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
