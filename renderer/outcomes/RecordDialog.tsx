import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { DEFAULT_OUTCOME_TYPE, foldType, VERDICTS, type Verdict } from '#shared/contract/outcomes';
import { api, client } from '../api/client';
import { ConfirmDialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { Checkbox, Input, Textarea } from '../ui/Input';
import { VERDICT_INFO } from './verdicts';

const RECENT_OUTCOMES = 200;

type RecordDialogProps = { program: string; runId: string; step?: number; onClose(): void };

export function RecordDialog({ program, runId, step, onClose }: RecordDialogProps): ReactNode {
  const [id] = useState(() => crypto.randomUUID());
  const [verdict, setVerdict] = useState<Verdict>();
  const [note, setNote] = useState('');
  const [type, setType] = useState('');
  const [critical, setCritical] = useState(false);
  const typeList = useId();
  const recent = useQuery(api.outcomes.list.queryOptions({ input: { program, limit: RECENT_OUTCOMES } })).data ?? [];

  async function record(): Promise<unknown> {
    if (!verdict) throw new Error('Choose a verdict.');
    const words = { note: note.trim() || undefined, type: type.trim() || undefined };
    return client.outcomes.record({ id, runId, step, verdict, critical, source: 'app', ...words });
  }

  return (
    <ConfirmDialog
      title={step ? `How did step ${step} turn out?` : 'How did this run turn out?'}
      description="The verdict is kept with the revision and model that ran. It cannot be edited, but you can add another."
      action="Record"
      onConfirm={record}
      onClose={onClose}
    >
      <div role="radiogroup" aria-label="Verdict" className="grid grid-cols-2 gap-2">
        {VERDICTS.map((each) => (
          <VerdictOption key={each} verdict={each} checked={each === verdict} onChoose={() => setVerdict(each)} />
        ))}
      </div>
      <Field label="Note" optional>
        {(control) => <Textarea {...control} value={note} onChange={(event) => setNote(event.target.value)} />}
      </Field>
      <Field label="Type" optional hint="What you are judging. Each type is counted apart.">
        {(control) => (
          <Input
            {...control}
            list={typeList}
            placeholder={DEFAULT_OUTCOME_TYPE}
            value={type}
            onChange={(event) => setType(event.target.value)}
          />
        )}
      </Field>
      <datalist id={typeList}>
        {[...new Map(recent.map((outcome) => [foldType(outcome.type), outcome.type])).values()].map((used) => (
          <option key={used} value={used} />
        ))}
      </datalist>
      <Checkbox checked={critical} onChange={(event) => setCritical(event.target.checked)}>
        Mark as critical
      </Checkbox>
    </ConfirmDialog>
  );
}

type VerdictOptionProps = { verdict: Verdict; checked: boolean; onChoose(): void };

function VerdictOption({ verdict, checked, onChoose }: VerdictOptionProps): ReactNode {
  const { label, hint, icon: Icon } = VERDICT_INFO[verdict];
  return (
    <label className="relative flex items-center gap-2.5 rounded-md border border-line-strong px-3 py-2 hover:bg-hover has-checked:border-accent has-checked:bg-accent/8">
      <input
        type="radio"
        name="verdict"
        checked={checked}
        className="absolute inset-0 appearance-none rounded-md"
        onChange={onChoose}
      />
      <Icon className={checked ? 'text-accent-fg' : 'text-muted'} />
      <span>
        <span className="block font-medium">{label}</span>
        <span className="block text-faint text-xs">{hint}</span>
      </span>
    </label>
  );
}
