import { type ReactNode, useState } from 'react';
import { LIMITS } from '#shared/limits';
import { client } from '../../api/client';
import { DollarsInput } from '../../ui/DollarsInput';
import { dollarsIn } from '../../ui/dollars';
import { Field } from '../../ui/Field';
import { FormDialog } from '../../ui/FormDialog';

type CapDialogProps = { program: string; capUsd?: number; onClose(): void };

export function CapDialog({ program, capUsd, onClose }: CapDialogProps): ReactNode {
  const [typed, setTyped] = useState(String(capUsd ?? ''));
  const save = (): Promise<unknown> =>
    client.models.setCap({ program, capUsd: dollarsIn(typed, 'the cap', { least: LIMITS.lowestCapUsd }) ?? null });
  return (
    <FormDialog
      title={`Spending cap of ${program}`}
      description="A new run that reaches it waits for you. Only models with a known price count."
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="US dollars a run" hint="With the programs that it calls. Leave it empty for no cap.">
        {(control) => (
          <DollarsInput
            {...control}
            placeholder="No cap"
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        )}
      </Field>
    </FormDialog>
  );
}
