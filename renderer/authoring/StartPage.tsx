import { useQuery } from '@tanstack/react-query';
import { FilePlus2, FolderOpen, WandSparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Workspace } from '#shared/contract/authoring';
import { api, client } from '../api/client';
import { useFormatLabel } from '../programs/catalog';
import { ProgramIcon } from '../programs/ProgramIcon';
import { Field } from '../ui/Field';
import { FolderField } from '../ui/FolderField';
import { FormDialog } from '../ui/FormDialog';
import { PageHeader, Section } from '../ui/Page';
import { Loaded } from '../ui/States';
import { navigate } from '../window/navigation';
import { DescribeDialog } from './describe/DescribeDialog';
import { LeftBehindNotice } from './LeftBehindNotice';
import { NewProgramDialog } from './NewProgramDialog';
import { PublishedBadge } from './PublishedBadge';
import { closeStartDialog, startProgram, useStartDialog } from './start';

const WAYS_TO_START = [
  { dialog: 'new', icon: FilePlus2, label: 'New program', detail: 'From a template that passes its own tests.' },
  {
    dialog: 'describe',
    icon: WandSparkles,
    label: 'Describe a program',
    detail: 'A model writes it, and you review it.',
  },
  { dialog: 'open', icon: FolderOpen, label: 'Open a program', detail: 'A folder or file on this computer.' },
] as const;

export function StartPage(): ReactNode {
  const { dialog } = useStartDialog();
  const recent = useQuery(api.authoring.recent.queryOptions());
  return (
    <>
      <PageHeader title="Author" parent={{ label: 'Abilities' }} />
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto max-w-3xl space-y-8 px-6 py-8">
          <div className="grid grid-cols-3 gap-3">
            {WAYS_TO_START.map(({ dialog, icon: Icon, label, detail }) => (
              <button
                key={dialog}
                type="button"
                className="card flex flex-col p-4 text-left hover:border-line-strong hover:bg-sunken"
                onClick={() => startProgram(dialog)}
              >
                <Icon className="mb-3 size-5 text-accent-fg" />
                <span className="font-medium">{label}</span>
                <span className="mt-0.5 text-muted text-xs">{detail}</span>
              </button>
            ))}
          </div>
          <StrandedList />
          <Section title="Recent">
            <Loaded query={recent}>{(workspaces) => <RecentList workspaces={workspaces} />}</Loaded>
          </Section>
        </div>
      </div>
      {dialog === 'new' && <NewProgramDialog onClose={closeStartDialog} />}
      {dialog === 'open' && <OpenDialog onClose={closeStartDialog} />}
      {dialog === 'describe' && <DescribeDialog onClose={closeStartDialog} />}
    </>
  );
}

function StrandedList(): ReactNode {
  const { data = [] } = useQuery(api.authoring.stranded.queryOptions());
  return data.map((left) => <LeftBehindNotice key={left.path} {...left} />);
}

function RecentList({ workspaces }: { workspaces: Workspace[] }): ReactNode {
  const formatLabel = useFormatLabel();
  if (workspaces.length === 0) return <p className="text-muted">Programs that you make or open will be listed here.</p>;
  return (
    <ul className="card divide-y overflow-hidden">
      {workspaces.map(({ path, name, format, published, behind }) => (
        <li key={path}>
          <button
            type="button"
            className="flex w-full items-center gap-3 px-3 py-2 text-left hover:bg-hover"
            onClick={() => navigate({ page: 'authoring', path })}
          >
            <ProgramIcon name={name} />
            <span className="min-w-0 flex-1">
              <span className="block truncate font-medium">{name}</span>
              <span className="block truncate text-faint text-xs" title={path}>
                {formatLabel(format)} · {path}
              </span>
            </span>
            <PublishedBadge {...{ published, behind }} />
          </button>
        </li>
      ))}
    </ul>
  );
}

function OpenDialog({ onClose }: { onClose(): void }): ReactNode {
  const [typed, setTyped] = useState('');
  async function open(): Promise<void> {
    const { path } = await client.authoring.open({ path: typed });
    navigate({ page: 'authoring', path });
  }
  return (
    <FormDialog title="Open a program" action="Open" onSubmit={open} onClose={onClose}>
      <Field label="Folder or file" hint="A program's file, or a Python package's folder. It is edited where it is.">
        {(control) => <FolderField {...control} required value={typed} onChange={setTyped} />}
      </Field>
    </FormDialog>
  );
}
