import { useMutation, useQuery } from '@tanstack/react-query';
import { FolderGit2, FolderX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Source } from '#shared/contract/sources';
import { api, client } from '../api/client';
import { failureOf } from '../api/failure';
import { closeOverlay } from '../app/overlay';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { ConfirmDialog, Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { FolderField } from '../ui/FolderField';
import { Form } from '../ui/form/SchemaForm';
import { formatCount } from '../ui/format';
import { ErrorNotice } from '../ui/Notice';
import { Section } from '../ui/Page';
import { AuthorizeDialog } from './AuthorizeDialog';
import { catalog, needsAuthorizing, usePrograms } from './catalog';

type Step = { kind: 'authorize' | 'unbind'; source: Source };

export function SourcesDialog(): ReactNode {
  const { data: sources = [], error } = useQuery(api.sources.list.queryOptions());
  const [step, setStep] = useState<Step>();
  if (step?.kind === 'authorize') return <AuthorizeDialog source={step.source} onClose={closeOverlay} />;
  if (step?.kind === 'unbind') {
    return (
      <ConfirmDialog
        danger
        title={`Unbind ${step.source.label}?`}
        description="Its programs leave the catalog, except those that you published. Its files and past runs stay as they are."
        action="Unbind"
        onConfirm={() => client.sources.unbind({ id: step.source.id })}
        onClose={() => setStep(undefined)}
      />
    );
  }
  async function bind(path: string): Promise<void> {
    const source = await client.sources.bind({ path });
    await catalog.reload();
    setStep({ kind: 'authorize', source });
  }
  return (
    <Dialog
      wide
      title="Sources"
      description="Repertoire lists the programs in each checkout that you bind. None can run until you authorize it."
      onClose={closeOverlay}
    >
      <div className="space-y-5">
        <FolderForm label="Checkout folder" action="Bind" onSubmit={bind} />
        <ErrorNotice error={error} />
        {sources.length > 0 && (
          <Section title="Bound checkouts">
            <ul className="divide-y rounded-lg border">
              {sources.map((source) => (
                <SourceRow key={source.id} source={source} onStep={(kind) => setStep({ kind, source })} />
              ))}
            </ul>
          </Section>
        )}
      </div>
    </Dialog>
  );
}

function SourceRow({ source, onStep }: { source: Source; onStep(kind: Step['kind']): void }): ReactNode {
  const { id, label, path, missing, programCount } = source;
  const waiting = usePrograms().filter((program) => program.source.id === id && needsAuthorizing(program)).length;
  const Icon = missing ? FolderX : FolderGit2;
  return (
    <li className="space-y-3 px-3 py-2.5">
      <div className="flex items-center gap-2.5">
        <Icon className="text-muted" />
        <div className="min-w-0 flex-1">
          <p className="flex items-center gap-2">
            <span className="truncate font-medium">{label}</span>
            {missing ? (
              <Badge tone="warning">Missing</Badge>
            ) : (
              <span className="shrink-0 text-faint text-xs">{formatCount(programCount, 'program')}</span>
            )}
          </p>
          <p className="truncate font-mono text-2xs text-faint" title={path}>
            {path}
          </p>
        </div>
        {waiting > 0 && (
          <Button size="sm" onClick={() => onStep('authorize')}>
            Authorize {waiting}…
          </Button>
        )}
        <Button size="sm" variant="ghost" aria-label={`Unbind ${label}`} onClick={() => onStep('unbind')}>
          Unbind
        </Button>
      </div>
      {missing && (
        <FolderForm
          label={`Where is ${label} now?`}
          action="Locate"
          onSubmit={(moved) => client.sources.relocate({ id, path: moved })}
        />
      )}
    </li>
  );
}

type FolderFormProps = { label: string; action: string; onSubmit(path: string): Promise<unknown> };

function FolderForm({ label, action, onSubmit }: FolderFormProps): ReactNode {
  const [path, setPath] = useState('');
  const submit = useMutation({ mutationFn: () => onSubmit(path), meta: { inline: true } });
  return (
    <Form onSubmit={() => submit.mutate()}>
      <Field label={label} error={submit.error ? failureOf(submit.error).message : undefined}>
        {(control) => (
          <div className="flex gap-2 *:first:flex-1">
            <FolderField {...control} value={path} onChange={setPath} />
            <Button
              type="submit"
              variant="primary"
              className="h-8"
              disabled={path.trim() === ''}
              busy={submit.isPending}
            >
              {action}
            </Button>
          </div>
        )}
      </Field>
    </Form>
  );
}
