import { useQuery } from '@tanstack/react-query';
import { CloudDownload, FolderGit2, FolderX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Source } from '#shared/contract/sources';
import { useAction } from '../api/action';
import { api, client } from '../api/client';
import { failureOf } from '../api/failure';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { ConfirmDialog, Dialog } from '../ui/Dialog';
import { Field } from '../ui/Field';
import { FolderField } from '../ui/FolderField';
import { Form } from '../ui/form/SchemaForm';
import { formatCount } from '../ui/format';
import { Input } from '../ui/Input';
import { ErrorNotice } from '../ui/Notice';
import { Section } from '../ui/Page';
import { closeOverlay } from '../window/overlay';
import { AuthorizeDialog } from './AuthorizeDialog';
import { catalog, needsAuthorizing, usePrograms } from './catalog';
import { UpdateDialog } from './UpdateDialog';

type Step = { kind: 'authorize' | 'update' | 'unbind'; source: Source };

export function SourcesDialog(): ReactNode {
  const { data: sources = [], error } = useQuery(api.sources.list.queryOptions());
  const [step, setStep] = useState<Step>();
  const back = (): void => setStep(undefined);
  if (step?.kind === 'authorize') return <AuthorizeDialog source={step.source} onClose={closeOverlay} />;
  if (step?.kind === 'update') return <UpdateDialog source={step.source} onClose={back} />;
  if (step?.kind === 'unbind') return <UnbindDialog source={step.source} onClose={back} />;

  async function offer(source: Source): Promise<void> {
    await catalog.reload();
    setStep({ kind: 'authorize', source });
  }
  return (
    <Dialog
      wide
      title="Sources"
      description="Programs come from the folders and repositories here. None can run until you authorize it."
      onClose={closeOverlay}
    >
      <div className="space-y-4">
        <LocationForm
          label="Checkout folder"
          action="Bind"
          onSubmit={(path) => client.sources.bindFolder({ path }).then(offer)}
        />
        <LocationForm
          remote
          label="Or a Git URL"
          action="Clone"
          onSubmit={(url) => client.sources.add({ url }).then(offer)}
        />
        <ErrorNotice error={error} />
        {sources.length > 0 && (
          <Section title="Bound">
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
  const { id, label, path, url, missing, programCount } = source;
  const waiting = usePrograms().filter((program) => program.source.id === id && needsAuthorizing(program)).length;
  const Icon = missing ? FolderX : url ? CloudDownload : FolderGit2;
  return (
    <li className="space-y-3 px-3 py-2.5">
      <div className="flex items-center gap-1.5">
        <Icon className="mr-1 text-muted" />
        <div className="min-w-0 flex-1">
          <p className="flex items-center gap-2">
            <span className="truncate font-medium">{label}</span>
            {missing ? (
              <Badge tone="warning">Missing</Badge>
            ) : (
              <span className="shrink-0 text-faint text-xs">{formatCount(programCount, 'program')}</span>
            )}
          </p>
          <p className="truncate font-mono text-2xs text-faint" title={url ?? path}>
            {url ?? path}
          </p>
        </div>
        {waiting > 0 && (
          <Button size="sm" onClick={() => onStep('authorize')}>
            Authorize {waiting}…
          </Button>
        )}
        {url && (
          <Button size="sm" onClick={() => onStep('update')}>
            Check for updates
          </Button>
        )}
        <Button size="sm" variant="ghost" aria-label={`Unbind ${label}`} onClick={() => onStep('unbind')}>
          Unbind
        </Button>
      </div>
      {missing && !url && (
        <LocationForm
          label={`Where is ${label} now?`}
          action="Locate"
          autoFocus
          onSubmit={(moved) => client.sources.relocate({ id, path: moved })}
        />
      )}
    </li>
  );
}

function UnbindDialog({ source: { id, label, url }, onClose }: { source: Source; onClose(): void }): ReactNode {
  const files = url ? 'The clone is deleted, with any edits in it.' : 'Its files stay as they are.';
  return (
    <ConfirmDialog
      danger
      title={`Unbind ${label}?`}
      description={`Its programs leave the catalog, except those that you published. Past runs are kept. ${files}`}
      action="Unbind"
      onConfirm={() => client.sources.unbind({ id })}
      onClose={onClose}
    />
  );
}

type LocationFormProps = {
  label: string;
  action: string;
  remote?: boolean;
  autoFocus?: boolean;
  onSubmit(location: string): Promise<unknown>;
};

function LocationForm({ label, action, remote, autoFocus, onSubmit }: LocationFormProps): ReactNode {
  const [location, setLocation] = useState('');
  const submit = useAction({ mutationFn: () => onSubmit(location), meta: { inline: true } });
  const blank = location.trim() === '';
  return (
    <Form onSubmit={() => blank || submit.mutate()}>
      <Field label={label} error={submit.error ? failureOf(submit.error).message : undefined}>
        {(control) => (
          <div className="flex gap-2 *:first:flex-1">
            {remote ? (
              <Input
                {...control}
                placeholder="https://…"
                className="font-mono text-xs"
                value={location}
                onChange={(event) => setLocation(event.target.value)}
              />
            ) : (
              <FolderField {...control} autoFocus={autoFocus} value={location} onChange={setLocation} />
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
    </Form>
  );
}
