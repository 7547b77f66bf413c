import { useQuery } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { CopyButton } from '../ui/CopyButton';
import { FolderField } from '../ui/FolderField';
import { ErrorNotice, Notice } from '../ui/Notice';
import { Row, Rows, SettingsSection } from './Section';

const RESTORE_COMMAND = 'repertoire backup restore FILE';

export function Backup(): ReactNode {
  return (
    <SettingsSection title="Backup" description="Published programs, drafts, runs, chats and settings, in one file.">
      <Rows>
        <Row
          label="Back up"
          detail="Keys are left out, and bound checkouts stay where they are. Runs can go on meanwhile."
          below={<BackUpForm />}
        />
        <Row
          label="Restore"
          detail={`${window.repertoire ? 'Choose Restore from Backup in the File menu.' : 'Stop this server, then run the command.'} What it replaces is kept in the data folder.`}
          below={!window.repertoire && <Code text={RESTORE_COMMAND} />}
        />
      </Rows>
    </SettingsSection>
  );
}

function BackUpForm(): ReactNode {
  const system = useQuery(api.system.info.queryOptions()).data;
  const [typed, setTyped] = useState<string>();
  const backUp = useAction(api.system.backUp.mutationOptions({ meta: { inline: true } }));
  const folder = typed ?? system?.homeFolder ?? '';

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!backUp.isPending) backUp.mutate({ destination: `${folder}/` });
  }

  return (
    <form onSubmit={submit} className="space-y-2.5">
      <div className="flex gap-2">
        <div className="min-w-0 flex-1">
          <FolderField aria-label="Folder for the backup" value={folder} onChange={setTyped} />
        </div>
        <Button type="submit" variant="primary" className="h-8" busy={backUp.isPending} disabled={folder === ''}>
          Back up now
        </Button>
      </div>
      <ErrorNotice error={backUp.error} />
      {backUp.data && (
        <Notice
          tone="success"
          title="Backed up, without keys"
          action={<CopyButton text={backUp.data.path} label="Copy the path" />}
        >
          <span className="font-mono text-xs">{backUp.data.path}</span>
        </Notice>
      )}
    </form>
  );
}
