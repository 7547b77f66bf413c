import { type ReactNode, type SyntheticEvent, useState } from 'react';
import type { ControlProps } from '../Field';
import { Input } from '../Input';
import { controlText, UNFINISHED } from './dates';

type DateControlProps = ControlProps & { value: string; withTime: boolean; onChange(text: string): void };

/** The browser's own picker. Text that it would drop gets a plain field, which then stays, so as to keep the focus. */
export function DateControl({ value, withTime, onChange, ...control }: DateControlProps): ReactNode {
  const shown = controlText(value, withTime);
  const [isPlain, setPlain] = useState(false);
  if (!isPlain && shown === undefined) setPlain(true);
  if (isPlain) return <Input {...control} value={value} onChange={(event) => onChange(event.target.value)} />;

  // A date with parts missing is reported as empty, and with no change event.
  function report({ currentTarget: input }: SyntheticEvent<HTMLInputElement>): void {
    if (input.value === '') {
      const text = input.validity.badInput ? UNFINISHED : '';
      if (text !== value) onChange(text);
    } else if (input.value !== shown) onChange(input.value);
  }

  return (
    <div className="flex items-center gap-2">
      <Input
        {...control}
        type={withTime ? 'datetime-local' : 'date'}
        max={withTime ? '9999-12-31T23:59' : '9999-12-31'}
        className="w-auto! tabular-nums"
        value={shown ?? ''}
        onChange={report}
        onKeyUp={report}
      />
      {withTime && (
        <span className="truncate text-faint text-xs">{Intl.DateTimeFormat().resolvedOptions().timeZone}</span>
      )}
    </div>
  );
}
