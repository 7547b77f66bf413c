import { type ReactNode, useId } from 'react';
import { useAction } from '../api/action';
import { Button } from './Button';
import { Dialog } from './Dialog';
import { Form } from './form/SchemaForm';

type FormDialogProps = {
  title: string;
  description?: ReactNode;
  action: string;
  wide?: boolean;
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
};

/** Enter submits its fields. It closes when `onSubmit` succeeds, and shows the failure otherwise. */
export function FormDialog({ action, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  const id = useId();
  const submit = useAction({
    mutationFn: () => onSubmit(),
    onSuccess: () => dialog.onClose(),
    meta: { inline: true },
  });
  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" form={id} variant="primary" busy={submit.isPending}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} error={submit.error} footer={footer}>
      <Form id={id} noValidate={false} className="space-y-4" onSubmit={() => submit.mutate()}>
        {children}
      </Form>
    </Dialog>
  );
}
