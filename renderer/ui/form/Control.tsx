import type { ReactNode } from 'react';
import { Button } from '../Button';
import type { ControlProps } from '../Field';
import { Input, Select, Switch, Textarea } from '../Input';
import { DateControl } from './DateControl';
import { chosenPosition, isJsonDraft, jsonText, typedText } from './draft';
import type { Props } from './props';
import { isOptional, type Shape } from './shape';
import { TextControl } from './TextControl';

/** The control for a single value. */
export function Control({ shape, draft, onChange, control }: Props & { control: ControlProps }): ReactNode {
  const typed = {
    ...control,
    'aria-required': !isOptional(shape),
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
  if (shape.kind === 'date') return <DateControl {...typed} withTime={shape.withTime} onChange={onChange} />;
  if (shape.kind === 'choice') {
    return (
      <Chooser
        {...{ control, shape }}
        options={shape.options}
        position={chosenPosition(shape.options, draft)}
        onChoose={(position) => onChange(shape.options[position]?.value ?? null)}
      />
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

type ChooserProps = {
  control: ControlProps;
  shape: Shape;
  options: { label: string }[];
  position: number;
  onChoose(position: number): void;
};

export function Chooser({ control, shape, options, position, onChoose }: ChooserProps): ReactNode {
  return (
    <Select
      {...control}
      className="max-w-72"
      value={position}
      onChange={({ target }) => onChoose(Number(target.value))}
    >
      {(position < 0 || isOptional(shape)) && <option value={-1}>{isOptional(shape) ? 'None' : 'Choose…'}</option>}
      {options.map(({ label }, index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </Select>
  );
}
