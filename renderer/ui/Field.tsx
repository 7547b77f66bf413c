import { type ReactNode, useId } from 'react';

/** Spread onto the control, to tie it to its label, hint and error. */
export type ControlProps = { id: string; 'aria-describedby': string; 'aria-invalid': boolean };

type FieldProps = {
  label: string;
  hint?: ReactNode;
  error?: string;
  optional?: boolean;
  /** Puts the control beside the label, as suits a switch. */
  inline?: boolean;
  /** Where something else on the screen says what it is, the label is only read aloud. */
  hideLabel?: boolean;
  /** A small button, across from the label. The keyboard reaches it after the control. */
  action?: ReactNode;
  children(control: ControlProps): ReactNode;
};

export function Field({ label, hint, error, optional, inline, hideLabel, action, children }: FieldProps): ReactNode {
  const id = useId();
  const control = children({ id, 'aria-describedby': `${id}-notes`, 'aria-invalid': error !== undefined });
  return (
    <div className="relative min-w-0">
      <div className={hideLabel && !inline ? 'sr-only' : 'flex items-center gap-2'}>
        {inline && control}
        <label htmlFor={id} className={hideLabel ? 'sr-only' : 'font-medium'}>
          {label}
        </label>
        {optional && <span className="text-faint text-xs">Optional</span>}
      </div>
      {!inline && <div className={hideLabel ? undefined : 'mt-1.5'}>{control}</div>}
      <div id={`${id}-notes`} className={inline ? 'pl-10' : undefined}>
        <FieldError message={error} />
        {hint && <p className="mt-1 text-faint text-xs">{hint}</p>}
      </div>
      {action && <div className="absolute top-0 right-0">{action}</div>}
    </div>
  );
}

export function FieldError({ message }: { message?: string }): ReactNode {
  return (
    message && (
      <p role="alert" className="mt-1 text-danger text-xs">
        {message}
      </p>
    )
  );
}
