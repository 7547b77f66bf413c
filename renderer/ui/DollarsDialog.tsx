import { type ComponentProps, type ReactNode, useState } from 'react';
import { DollarsInput } from './DollarsInput';
import { Field } from './Field';
import { FormDialog } from './FormDialog';

type DollarsDialogProps = Pick<ComponentProps<typeof FormDialog>, 'title' | 'description' | 'action' | 'onClose'> & {
  label: string;
  hint: string;
  /** Says what an empty field means. */
  placeholder: string;
  initial: string;
  onSubmit(typed: string): Promise<unknown>;
};

/** Asks for one amount of money. */
export function DollarsDialog({
  label,
  hint,
  placeholder,
  initial,
  onSubmit,
  ...dialog
}: DollarsDialogProps): ReactNode {
  const [typed, setTyped] = useState(initial);
  return (
    <FormDialog {...dialog} onSubmit={() => onSubmit(typed)}>
      <Field label={label} hint={hint}>
        {(control) => (
          <DollarsInput
            {...control}
            placeholder={placeholder}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        )}
      </Field>
    </FormDialog>
  );
}
