import type { ReactNode } from 'react';
import type { FormatInfo } from '#shared/contract/catalog';
import { lookOf } from '../formats';
import { FormatIcon } from '../programs/FormatIcon';

type FormatChoiceProps = { formats: FormatInfo[]; value?: string; onChange(format: string): void };

export function FormatChoice({ formats, value, onChange }: FormatChoiceProps): ReactNode {
  return (
    <fieldset className="min-w-0">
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
              checked={id === value}
              onChange={() => onChange(id)}
            />
            <FormatIcon format={id} className="size-3.5 shrink-0 text-muted" />
            {label}
            <span className="ml-auto truncate text-faint text-xs">{lookOf(id).purpose}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
