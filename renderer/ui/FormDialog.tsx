import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useId } from 'react';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { isComposing } from '../ui/keyboard';
import { ErrorNotice } from '../ui/Notice';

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
  const submit = useMutation({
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
    <Dialog {...dialog} footer={footer}>
      <form
        id={id}
        className="space-y-4"
        onKeyDown={(event) => event.key === 'Enter' && isComposing(event) && event.preventDefault()}
        onSubmit={(event) => {
          event.preventDefault();
          submit.mutate();
        }}
      >
        {children}
        <ErrorNotice error={submit.error} />
      </form>
    </Dialog>
  );
}
