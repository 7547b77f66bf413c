import { type ReactNode, useMemo, useState } from 'react';
import { type Json, stringifyJson } from '#shared/json';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { CopyButton, SaveButton } from '../ui/CopyButton';

/** Laying out more than this would be most of the time that a run takes to open. */
const FIRST_SHOWN_CHARACTERS = 20_000;
const MOST_SHOWN_CHARACTERS = 200_000;

export const asDocument = (value: Json): string => (typeof value === 'string' ? value : stringifyJson(value, 2));

/** A value exactly as it is: text as text, anything else as JSON. */
export function RawValue({ value }: { value: Json }): ReactNode {
  const [most, setMost] = useState(FIRST_SHOWN_CHARACTERS);
  const text = useMemo(() => asDocument(value), [value]);
  const isCut = text.length > most;
  const canShowMore = isCut && most < MOST_SHOWN_CHARACTERS;
  const ending = canShowMore ? '…' : '\n… copy or save it for the rest';
  const shown = isCut ? text.slice(0, most) + ending : text;
  return (
    <>
      <Code text={shown} language={typeof value === 'string' ? undefined : 'json'} wrap className="max-h-72" />
      {canShowMore && (
        <Button size="sm" className="mt-1.5" onClick={() => setMost(MOST_SHOWN_CHARACTERS)}>
          Show more
        </Button>
      )}
    </>
  );
}

type ValueActionsProps = { value: Json; name: string; children?: ReactNode };

export function ValueActions({ value, name, children }: ValueActionsProps): ReactNode {
  const text = (): string => asDocument(value);
  return (
    <span className="flex">
      {children}
      <CopyButton text={text} />
      <SaveButton text={text} fileName={`${name}.${typeof value === 'string' ? 'md' : 'json'}`} />
    </span>
  );
}
