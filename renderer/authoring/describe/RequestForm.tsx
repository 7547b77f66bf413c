import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { Button } from '../../ui/Button';
import { Field } from '../../ui/Field';
import { FolderField } from '../../ui/FolderField';
import { Textarea } from '../../ui/Input';
import { hasModifier, isComposing } from '../../ui/keyboard';
import { Notice } from '../../ui/Notice';
import { CONNECT_MODEL } from '../../window/actions';
import { FormatChoice } from '../FormatChoice';
import { useWrittenFormats } from './formats';
import type { Work } from './work';

const WORDING = {
  create: {
    label: 'What should it do?',
    placeholder: 'Given a CSV of expenses, total the amounts by month and list the three largest.',
  },
  revise: { label: 'What should change?', placeholder: 'Also accept files that use semicolons.' },
};

type RequestFormProps = {
  id: string;
  revising: boolean;
  work: Work;
  onChange(change: Partial<Work>): void;
  onSubmit(): void;
};

export function RequestForm({ id, revising, work, onChange, onSubmit }: RequestFormProps): ReactNode {
  const readiness = useQuery(api.models.readiness.queryOptions({ input: { named: [] } })).data;
  const formats = useWrittenFormats();
  const { label, placeholder } = WORDING[revising ? 'revise' : 'create'];
  return (
    <form
      id={id}
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      <Field label={label}>
        {(control) => (
          <Textarea
            {...control}
            autoFocus
            className="min-h-28"
            placeholder={placeholder}
            value={work.task}
            onChange={(event) => onChange({ task: event.target.value })}
            onKeyDown={(event) => event.key === 'Enter' && hasModifier(event) && !isComposing(event) && onSubmit()}
          />
        )}
      </Field>
      {!revising && <FormatChoice formats={formats} value={work.format} onChange={(format) => onChange({ format })} />}
      <Field label="Folder of samples" optional hint="The model may read these files, and cannot change them.">
        {(control) => <FolderField {...control} value={work.workdir} onChange={(workdir) => onChange({ workdir })} />}
      </Field>
      {readiness?.state === 'no_provider' && (
        <Notice
          tone="warning"
          action={
            <Button size="sm" onClick={CONNECT_MODEL.run}>
              Connect a model
            </Button>
          }
        >
          Writing a program needs a model, and none is connected.
        </Notice>
      )}
    </form>
  );
}
