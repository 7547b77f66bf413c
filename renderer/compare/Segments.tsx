import type { ReactNode } from 'react';

type SegmentsProps<Id> = {
  label: string;
  options: { id: Id; label: string; count?: number }[];
  value: Id;
  onChange(id: Id): void;
};

/** One of a few choices, all in view. */
export function Segments<Id extends string>({ label, options, value, onChange }: SegmentsProps<Id>): ReactNode {
  return (
    <fieldset aria-label={label} className="flex w-fit shrink-0 gap-0.5 rounded-md bg-hover p-0.5">
      {options.map(({ id, label: name, count }) => (
        <button
          key={id}
          type="button"
          aria-pressed={id === value}
          className="flex h-6 select-none items-center gap-1.5 whitespace-nowrap rounded-sm px-2 font-medium text-muted text-xs ring-line hover:text-fg aria-pressed:bg-raised aria-pressed:text-fg aria-pressed:shadow-control aria-pressed:ring-1"
          onClick={() => onChange(id)}
        >
          {name}{' '}
          {count !== undefined && (
            <span className="font-normal text-faint tabular-nums">{count.toLocaleString('en')}</span>
          )}
        </button>
      ))}
    </fieldset>
  );
}
