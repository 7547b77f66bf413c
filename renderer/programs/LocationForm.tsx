import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useAction } from '../api/action';
import { failureOf } from '../api/failure';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { Field } from '../ui/Field';
import { FolderField } from '../ui/FolderField';
import { Form } from '../ui/form/SchemaForm';
import { Input } from '../ui/Input';

type LocationFormProps = {
  label: string;
  action: string;
  /** It takes a Git URL. The work can then be cancelled, as it is when the form goes. */
  remote?: boolean;
  /** A location that cannot be changed. */
  fixed?: string;
  autoFocus?: boolean;
  onSubmit(location: string, signal: AbortSignal): Promise<unknown>;
};

export function LocationForm({ label, action, remote, fixed, autoFocus, onSubmit }: LocationFormProps): ReactNode {
  const [location, setLocation] = useState(fixed ?? '');
  const attempt = useRef<AbortController>(null);
  const cancel = (): void => attempt.current?.abort();
  useEffect(() => () => attempt.current?.abort(), []);
  const submit = useAction({
    mutationFn() {
      attempt.current = new AbortController();
      const { signal } = attempt.current;
      return onSubmit(location, signal).catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
    },
    meta: { inline: true },
  });
  const failure = submit.error && failureOf(submit.error);
  const blank = location.trim() === '';
  return (
    <Form onSubmit={() => blank || submit.mutate()}>
      <Field label={label} error={failure?.message}>
        {(control) => (
          <div className="flex gap-2 *:first:flex-1">
            {remote ? (
              <Input
                {...control}
                placeholder="https://…"
                className="font-mono text-xs"
                readOnly={fixed !== undefined || submit.isPending}
                value={location}
                onChange={(event) => setLocation(event.target.value)}
              />
            ) : (
              <FolderField {...control} autoFocus={autoFocus} value={location} onChange={setLocation} />
            )}
            {remote && submit.isPending && (
              <Button className="h-8" onClick={cancel}>
                Cancel
              </Button>
            )}
            <Button
              type="submit"
              variant={blank ? 'secondary' : 'primary'}
              className="h-8 min-w-18"
              disabled={blank}
              busy={submit.isPending}
            >
              {action}
            </Button>
          </div>
        )}
      </Field>
      {failure?.trace && <Code wrap text={failure.trace} className="mt-2 max-h-32" />}
    </Form>
  );
}
