import { Plus, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { Button, IconButton } from '../Button';
import { Field } from '../Field';
import { Input } from '../Input';
import { isComposing } from '../keyboard';

type NewFieldProps = { group: string; taken: string[]; onAdd(name: string): void };

/** Asks for the name of one more field. Its siblings are the group's fields, and the new one gets the focus. */
export function NewField({ group, taken, onAdd }: NewFieldProps): ReactNode {
  const [name, setName] = useState<string>();
  const [error, setError] = useState<string>();
  const box = useRef<HTMLDivElement>(null);

  function show(next: string | undefined): void {
    flushSync(() => {
      setName(next);
      setError(undefined);
    });
    focusIn(box.current);
  }
  function add(): void {
    if (!name) setError('Enter a name.');
    else if (taken.includes(name)) setError(`"${name}" is there already.`);
    else {
      onAdd(name);
      show(undefined);
      const fields = [...(box.current?.parentElement?.children ?? [])];
      focusIn(fields.find((field) => field.getAttribute('data-field') === name));
    }
  }
  function handleKey(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || isComposing(event)) return;
    // It would submit the form.
    event.preventDefault();
    event.stopPropagation();
    add();
  }

  return (
    <div ref={box}>
      {name === undefined ? (
        <Button size="sm" icon={Plus} aria-label={`Add a field to ${group}`} onClick={() => show('')}>
          Add a field
        </Button>
      ) : (
        <Field label="Name of the new field" error={error}>
          {(control) => (
            <div className="flex items-center gap-1.5">
              <Input
                {...control}
                className="max-w-52"
                value={name}
                onChange={({ target }) => {
                  setName(target.value);
                  setError(undefined);
                }}
                onKeyDown={handleKey}
              />
              <Button onClick={add}>Add</Button>
              <IconButton icon={X} label="Cancel the new field" onClick={() => show(undefined)} />
            </div>
          )}
        </Field>
      )}
    </div>
  );
}

const focusIn = (element?: Element | null): void =>
  element?.querySelector<HTMLElement>('input, textarea, select, button')?.focus();
