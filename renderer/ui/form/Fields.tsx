import clsx from 'clsx';
import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isJsonObject, type Json } from '#shared/json';
import { Button, IconButton } from '../Button';
import { type ControlProps, Field, FieldError } from '../Field';
import { Input, Select, Switch, Textarea } from '../Input';
import {
  chosenPosition,
  type Draft,
  type Errors,
  isJsonDraft,
  jsonText,
  orDefault,
  type Path,
  pathKey,
  typedText,
} from './draft';
import { humanize, memberOf, type Shape } from './shape';
import { TextControl } from './TextControl';

type Props<Kind = Shape['kind']> = {
  shape: Shape & { kind: Kind };
  label: string;
  path: Path;
  draft: Draft;
  errors: Errors;
  onChange(draft: Json): void;
};

/** The field, or group of fields, for one schema. */
export function SchemaField(given: Props): ReactNode {
  const props = { ...given, draft: orDefault(given.shape, given.draft) };
  const { shape, label, path, draft, errors } = props;
  if (shape.kind === 'object' && !isJsonDraft(draft)) return <ObjectFields {...props} shape={shape} />;
  if (shape.kind === 'list' && !isJsonDraft(draft)) return <ListFields {...props} shape={shape} />;
  const isSwitch = shape.kind === 'boolean' && !isJsonDraft(draft);
  return (
    <Field
      label={label}
      hint={shape.description}
      error={errors.get(pathKey(path))}
      optional={!shape.required && !isSwitch}
      inline={isSwitch}
    >
      {(control) => <Control {...props} control={control} />}
    </Field>
  );
}

function Control({ shape, draft, onChange, control }: Props & { control: ControlProps }): ReactNode {
  const typed = {
    ...control,
    'aria-required': shape.required,
    placeholder: shape.placeholder,
    value: typedText(draft),
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  if (isJsonDraft(draft) || shape.kind === 'json') {
    return (
      <Textarea
        {...typed}
        spellCheck={false}
        className="font-mono text-xs"
        placeholder={shape.placeholder ?? 'JSON'}
        value={jsonText(draft)}
        onChange={(event) => onChange({ $json: event.target.value })}
      />
    );
  }
  if (shape.kind === 'boolean') return <Switch {...control} checked={draft === true} onCheckedChange={onChange} />;
  if (shape.kind === 'choice') {
    const position = chosenPosition(shape.options, draft);
    return (
      <Select
        {...control}
        className="max-w-72"
        value={position}
        onChange={(event) => onChange(shape.options[Number(event.target.value)]?.value ?? null)}
      >
        {(position < 0 || !shape.required) && <option value={-1}>{shape.required ? 'Choose…' : 'None'}</option>}
        {shape.options.map(({ label }, index) => (
          <option key={index} value={index}>
            {label}
          </option>
        ))}
      </Select>
    );
  }
  // Not type="number": that reports text such as "abc" as empty, which would pass for an absent value.
  if (shape.kind !== 'text') return <Input {...typed} inputMode="decimal" className="max-w-52 tabular-nums" />;
  return (
    <>
      <TextControl {...typed} multiline={shape.multiline} onChange={onChange} />
      {shape.suggestions.length > 1 && (
        <div className="mt-1.5 flex flex-wrap gap-1">
          {shape.suggestions.map((suggestion) => (
            <Button key={suggestion} size="sm" className="max-w-full font-normal" onClick={() => onChange(suggestion)}>
              <span className="truncate">{suggestion}</span>
            </Button>
          ))}
        </div>
      )}
    </>
  );
}

function ObjectFields(props: Props<'object'>): ReactNode {
  const { shape, label, path, draft, errors, onChange } = props;
  const entered = isJsonObject(draft) ? draft : undefined;
  if (!shape.required && !entered) {
    return (
      <Group {...props}>
        <AddButton label={label} onClick={() => onChange({})} />
      </Group>
    );
  }
  const fields = shape.members(draft).map(({ name, shape: member, additional }) => {
    const field = (
      <SchemaField
        key={name}
        shape={member}
        label={member.title ?? humanize(name)}
        path={[...path, name]}
        draft={memberOf(draft, name)}
        errors={errors}
        onChange={(next) => onChange({ ...entered, [name]: next })}
      />
    );
    if (!additional) return field;
    const { [name]: _removed, ...others } = entered ?? {};
    return (
      <div key={name} className="flex items-start gap-1.5 *:first:flex-1">
        {field}
        <IconButton icon={X} label={`Remove ${name}`} className="mt-7" onClick={() => onChange(others)} />
      </div>
    );
  });
  if (path.length === 0) {
    return (
      <>
        {fields}
        <FieldError message={errors.get(pathKey(path))} />
      </>
    );
  }
  return (
    <Group {...props} indented>
      {fields}
      {!shape.required && (
        <Button size="sm" icon={X} aria-label={`Remove ${label}`} onClick={() => onChange(null)}>
          Remove
        </Button>
      )}
    </Group>
  );
}

function ListFields(props: Props<'list'>): ReactNode {
  const { shape, label, path, draft, errors, onChange } = props;
  const items = Array.isArray(draft) ? draft : [];
  const item = shape.item();
  const isGroup = item.kind === 'object' || item.kind === 'list';
  return (
    <Group {...props}>
      {items.map((itemDraft, index) => {
        const itemLabel = `${label} ${index + 1}`;
        return (
          // A lone control needs its label only when it is read aloud.
          <div
            key={index}
            className={clsx('flex items-start gap-1.5 *:first:flex-1', !isGroup && '-mt-1.5 [&_label]:sr-only')}
          >
            <SchemaField
              shape={item}
              label={itemLabel}
              path={[...path, index]}
              draft={itemDraft}
              errors={errors}
              onChange={(next) => onChange(items.with(index, next))}
            />
            <IconButton
              icon={X}
              label={`Remove ${itemLabel}`}
              className={isGroup ? '-mt-1' : 'mt-2'}
              onClick={() => onChange(items.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <AddButton label={`to ${label}`} onClick={() => onChange([...items, item.default ?? null])} />
    </Group>
  );
}

function Group({
  shape,
  label,
  path,
  errors,
  indented,
  children,
}: Props & { indented?: boolean; children: ReactNode }): ReactNode {
  return (
    <fieldset className="min-w-0">
      <legend className="font-medium">
        {label}
        {!shape.required && <span className="ml-2 font-normal text-faint text-xs">Optional</span>}
      </legend>
      {shape.description && <p className="text-faint text-xs">{shape.description}</p>}
      <div className={clsx('mt-1.5', indented ? 'space-y-3 border-l pl-3.5' : 'space-y-2')}>{children}</div>
      <FieldError message={errors.get(pathKey(path))} />
    </fieldset>
  );
}

function AddButton({ label, onClick }: { label: string; onClick(): void }): ReactNode {
  return (
    <Button size="sm" icon={Plus} aria-label={`Add ${label}`} onClick={onClick}>
      Add
    </Button>
  );
}
