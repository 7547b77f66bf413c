import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { KeptWork, Source } from '#shared/contract/sources';
import { api, client } from '../api/client';
import { CopyButton } from '../ui/CopyButton';
import { ConfirmDialog, Dialog } from '../ui/Dialog';
import { ErrorNotice, Notice } from '../ui/Notice';
import { Section } from '../ui/Page';
import { closeOverlay } from '../window/overlay';
import { AuthorizeDialog } from './AuthorizeDialog';
import { catalog } from './catalog';
import { LocationForm } from './LocationForm';
import { SourceRow, type SourceStep } from './SourceRow';
import { UpdateDialog } from './UpdateDialog';

type Step = { kind: SourceStep; source: Source };

export function SourcesDialog(): ReactNode {
  const { data: sources = [], error } = useQuery(api.sources.list.queryOptions());
  const [step, setStep] = useState<Step>();
  const [kept, setKept] = useState<KeptWork>({});
  const back = (): void => setStep(undefined);
  if (step?.kind === 'authorize') return <AuthorizeDialog source={step.source} onClose={closeOverlay} />;
  if (step?.kind === 'update') return <UpdateDialog source={step.source} onKept={setKept} onClose={back} />;
  if (step?.kind === 'unbind') return <UnbindDialog source={step.source} onKept={setKept} onClose={back} />;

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
          onSubmit={(url, signal) => client.sources.add({ url }, { signal }).then(offer)}
        />
        <ErrorNotice error={error} />
        <KeptNotice {...kept} />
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

function KeptNotice({ folder, branch }: KeptWork): ReactNode {
  if (!folder && !branch) return null;
  return (
    <Notice title="Your edits are kept" action={folder && <CopyButton text={folder} label="Copy the folder's path" />}>
      {folder && <p className="font-mono text-xs">{folder}</p>}
      {branch && <p>Your commits are on the clone's branch {branch}.</p>}
    </Notice>
  );
}

type UnbindDialogProps = { source: Source; onKept(kept: KeptWork): void; onClose(): void };

function UnbindDialog({ source: { id, label, url }, onKept, onClose }: UnbindDialogProps): ReactNode {
  const files = url ? 'The clone is deleted, or set aside if you edited it.' : 'Its files stay as they are.';
  return (
    <ConfirmDialog
      danger
      title={`Unbind ${label}?`}
      description={`Its programs leave the catalog, except those that you published. Past runs are kept. ${files}`}
      action="Unbind"
      onConfirm={() => client.sources.unbind({ id }).then(onKept)}
      onClose={onClose}
    />
  );
}
