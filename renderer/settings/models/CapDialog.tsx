import { type ReactNode, useState } from 'react';
import { LIMITS } from '#shared/limits';
import { client } from '../../api/client';
import { Field } from '../../ui/Field';
import { FormDialog } from '../../ui/FormDialog';
import { Input } from '../../ui/Input';

type CapDialogProps = { program: string; capUsd?: number; onClose(): void };

export function CapDialog({ program, capUsd, onClose }: CapDialogProps): ReactNode {
  const [typed, setTyped] = useState(String(capUsd ?? ''));
  return (
    <FormDialog
      title={`Spending cap of ${program}`}
      description="A new run that reaches it waits for you. Only models with a known price count."
      action="Save"
      onSubmit={() => client.models.setCap({ program, capUsd: typed === '' ? null : Number(typed) })}
      onClose={onClose}
    >
      <Field label="US dollars a run" hint="With the programs that it calls. Leave it empty for no cap.">
        {(control) => (
          <Input
            {...control}
            type="number"
            min={LIMITS.lowestCapUsd}
            step="any"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        )}
      </Field>
    </FormDialog>
  );
}
