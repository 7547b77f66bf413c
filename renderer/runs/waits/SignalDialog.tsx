import { type ReactNode, useState } from 'react';
import { client } from '../../api/client';
import { ConfirmDialog } from '../../ui/Dialog';
import { Field } from '../../ui/Field';
import { Input } from '../../ui/Input';
import { typedValue, ValueField } from './ValueField';

type SignalDialogProps = { runId: string; expected?: { type: string; correlationKey?: string }; onClose(): void };

export function SignalDialog({ runId, expected, onClose }: SignalDialogProps): ReactNode {
  const [idempotencyKey] = useState(() => crypto.randomUUID());
  const [type, setType] = useState(expected?.type ?? '');
  const [correlationKey, setCorrelationKey] = useState(expected?.correlationKey ?? '');
  const [payload, setPayload] = useState('');

  async function send(): Promise<unknown> {
    if (type === '') throw new Error('Give the signal a type.');
    const signal = { type, correlationKey: correlationKey || undefined, payload: typedValue(payload) };
    return client.runs.signal({ id: runId, idempotencyKey, ...signal });
  }

  return (
    <ConfirmDialog
      title="Send a signal"
      description="A signal that comes early is kept until the run asks for it."
      action="Send"
      onConfirm={send}
      onClose={onClose}
    >
      <Field label="Type">
        {(control) => <Input {...control} value={type} onChange={(event) => setType(event.target.value)} />}
      </Field>
      <Field label="Correlation key" optional>
        {(control) => (
          <Input {...control} value={correlationKey} onChange={(event) => setCorrelationKey(event.target.value)} />
        )}
      </Field>
      <ValueField label="Payload" text={payload} onChange={setPayload} />
    </ConfirmDialog>
  );
}
