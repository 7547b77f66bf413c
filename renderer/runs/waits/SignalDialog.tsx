import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { SignalAddress } from '#shared/contract/runs';
import { api, client } from '../../api/client';
import { useDraft } from '../../api/drafts';
import { ConfirmDialog } from '../../ui/Dialog';
import { Field } from '../../ui/Field';
import { Input, Select } from '../../ui/Input';
import { Loaded } from '../../ui/States';
import { toast } from '../../ui/toast-store';
import { signalName } from './signal-name';
import { typedValue, ValueField } from './ValueField';

/** `choice` is the name of one that is offered, or `ANOTHER` for the type and key that are typed. */
type SignalDraft = { choice?: string; type: string; correlationKey: string; payload: string };

const BLANK: SignalDraft = { type: '', correlationKey: '', payload: '' };
const ANOTHER = '';

type SignalDialogProps = { runId: string; draftKey: string; only?: SignalAddress; onClose(): void };

/** A type can be typed only for code, which may ask for any. */
export function SignalDialog({ runId, draftKey, only, onClose }: SignalDialogProps): ReactNode {
  const [idempotencyKey] = useState(() => crypto.randomUUID());
  const [draft, setDraft, dropDraft] = useDraft(draftKey, BLANK);
  const query = useQuery(api.runs.signals.queryOptions({ input: { id: runId } }));
  const offered = only ? [only] : (query.data?.expected ?? []);
  const others = !only && query.data?.others === true;
  const chosen =
    draft.choice === ANOTHER ? undefined : (offered.find((each) => signalName(each) === draft.choice) ?? offered[0]);
  // The first that is offered changes as the run moves, and a payload must stay with the signal that it was typed for.
  const choice = chosen ? signalName(chosen) : ANOTHER;
  const edit = (change: Partial<SignalDraft>): void => setDraft({ ...draft, choice, ...change });

  async function send(): Promise<void> {
    const typed = { type: draft.type.trim(), correlationKey: draft.correlationKey.trim() || undefined };
    const { type, correlationKey } = chosen ?? typed;
    if (type === '') throw new Error('Give the signal a type.');
    await client.runs.signal({ id: runId, idempotencyKey, type, correlationKey, payload: typedValue(draft.payload) });
    dropDraft();
    toast.success(`Sent the signal ${signalName({ type, correlationKey })}.`);
  }

  const textField = (label: string, name: 'type' | 'correlationKey'): ReactNode => (
    <Field label={label} optional={name !== 'type'}>
      {(control) => (
        <Input {...control} value={draft[name]} onChange={({ target }) => edit({ [name]: target.value })} />
      )}
    </Field>
  );
  return (
    <ConfirmDialog
      title="Send a signal"
      description="A signal that comes early is kept until the run asks for it."
      action="Send"
      onConfirm={send}
      onClose={onClose}
    >
      <Loaded query={query}>
        {() => (
          <>
            {offered.length > 0 && (
              <Field label="Signal">
                {(control) => (
                  <Select {...control} value={choice} onChange={({ target }) => edit({ choice: target.value })}>
                    {offered.map(signalName).map((name) => (
                      <option key={name} value={name}>
                        {name}
                      </option>
                    ))}
                    {others && <option value={ANOTHER}>Another…</option>}
                  </Select>
                )}
              </Field>
            )}
            {!chosen && textField('Type', 'type')}
            {!chosen && textField('Correlation key', 'correlationKey')}
            <ValueField label="Payload" text={draft.payload} onChange={(payload) => edit({ payload })} />
          </>
        )}
      </Loaded>
    </ConfirmDialog>
  );
}
