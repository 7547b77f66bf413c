import type { ReactNode } from 'react';
import { Failure, isFailure, messageOf } from '#shared/failure';
import { type Json, parseJson } from '#shared/json';
import { Field } from '../../ui/Field';
import { Textarea } from '../../ui/Input';

/** What a person typed: JSON when it opens like JSON, so that a slip is an error and not silently text. */
export function typedValue(text: string): Json | undefined {
  const trimmed = text.trim();
  if (!/^[[{"]|^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?)$/.test(trimmed)) return trimmed || undefined;
  try {
    return parseJson(trimmed);
  } catch (error) {
    if (isFailure(error)) throw error;
    throw new Failure('invalid_json', `This starts like JSON but is not valid. ${messageOf(error)}`);
  }
}

type ValueFieldProps = { label: string; text: string; onChange(text: string): void };

export function ValueField({ label, text, onChange }: ValueFieldProps): ReactNode {
  return (
    <Field label={label} optional hint="Plain text, or JSON.">
      {(control) => (
        <Textarea
          {...control}
          className="font-mono text-xs"
          value={text}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}
