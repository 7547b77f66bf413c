import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { failureOf } from '../../api/failure';
import { Button } from '../../ui/Button';
import { Field } from '../../ui/Field';
import { FolderField } from '../../ui/FolderField';
import { Form } from '../../ui/form/SchemaForm';
import { Notice } from '../../ui/Notice';

/** Asks for a run's program, when that has been moved or renamed since. */
export function LocateProgram({ onFound }: { onFound(path: string): void }): ReactNode {
  const [typed, setTyped] = useState('');
  const open = useAction(
    api.authoring.open.mutationOptions({ onSuccess: ({ path }) => onFound(path), meta: { inline: true } }),
  );
  return (
    <Form noValidate={false} className="space-y-3" onSubmit={() => open.mutate({ path: typed })}>
      <Notice tone="warning">Its program is no longer where it was.</Notice>
      <Field
        label="Where is it now?"
        hint="A program's file, or a Python package's folder."
        error={open.error ? failureOf(open.error).message : undefined}
      >
        {(control) => (
          <div className="grid grid-cols-[1fr_auto] gap-2">
            <FolderField {...control} autoFocus required value={typed} onChange={setTyped} />
            <Button type="submit" className="h-8" busy={open.isPending}>
              Use it
            </Button>
          </div>
        )}
      </Field>
    </Form>
  );
}
