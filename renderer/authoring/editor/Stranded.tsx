import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/action';
import { api, client } from '../../api/client';
import { failureOf } from '../../api/failure';
import { Button } from '../../ui/Button';
import { Code } from '../../ui/Code';
import { ConfirmDialog } from '../../ui/Dialog';
import { Field } from '../../ui/Field';
import { FolderField } from '../../ui/FolderField';
import { FormDialog } from '../../ui/FormDialog';
import { Notice } from '../../ui/Notice';
import { navigate, replaceRoute } from '../../window/navigation';
import { LeftBehindNotice } from '../LeftBehindNotice';
import { type Edits, setEdit } from './edits';

type StrandedTextProps = { path: string; edits: Edits; error: unknown; onRetry(): void };

/** The unsaved text of a program that cannot be opened where it was. */
export function StrandedText({ path, edits, error, onRetry }: StrandedTextProps): ReactNode {
  const [dialog, setDialog] = useState<'locate' | 'discard'>();
  const close = (): void => setDialog(undefined);
  async function discard(): Promise<void> {
    for (const file of edits.keys()) setEdit({ path, file }, null);
    navigate({ page: 'authoring' });
  }
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto max-w-3xl space-y-5 px-6 py-8">
        <Notice tone="warning" title="This program could not be opened, but your unsaved text is kept">
          <p>{failureOf(error).message} If it has moved, say where, and the text follows it.</p>
          <div className="mt-2.5 flex gap-2 text-fg">
            <Button size="sm" variant="primary" onClick={() => setDialog('locate')}>
              Locate…
            </Button>
            <Button size="sm" onClick={() => onRetry()}>
              Try again
            </Button>
            <Button size="sm" variant="ghost" onClick={() => setDialog('discard')}>
              Discard the text
            </Button>
          </div>
        </Notice>
        {[...edits].map(([file, { text }]) => (
          <section key={file} aria-label={file}>
            <h2 className="mb-1.5 font-mono text-muted text-xs">{file}</h2>
            <Code text={text} language={file} lineNumbers />
          </section>
        ))}
      </div>
      {dialog === 'locate' && <LocateDialog path={path} onClose={close} />}
      {dialog === 'discard' && (
        <ConfirmDialog
          title="Discard the unsaved text?"
          description="It is in no file, and cannot be had back."
          action="Discard"
          danger
          onConfirm={discard}
          onClose={close}
        />
      )}
    </div>
  );
}

function LocateDialog({ path, onClose }: { path: string; onClose(): void }): ReactNode {
  const [to, setTo] = useState('');
  const locate = async (): Promise<void> =>
    replaceRoute({ page: 'authoring', ...(await client.authoring.relocate({ path, to })) });
  return (
    <FormDialog title="Where is it now?" action="Open" onSubmit={locate} onClose={onClose}>
      <Field label="Folder or file" hint="Your text stays unsaved there until you save it.">
        {(control) => <FolderField {...control} required value={to} onChange={setTo} />}
      </Field>
    </FormDialog>
  );
}

const lastPart = (path: string): string | undefined => path.split(/[\\/]/).at(-1);

/** Offers the text that was left behind by a program of this one's file name, which it may be. */
export function StrandedNotice({ path }: { path: string }): ReactNode {
  const { data } = useQuery(api.authoring.stranded.queryOptions({ gcTime: 0 }));
  const relocate = useAction(api.authoring.relocate.mutationOptions());
  const left = data?.find((other) => other.path !== path && lastPart(other.path) === lastPart(path));
  if (!left) return null;
  return (
    <LeftBehindNotice {...left}>
      <Button size="sm" busy={relocate.isPending} onClick={() => relocate.mutate({ path: left.path, to: path })}>
        Bring it here
      </Button>
    </LeftBehindNotice>
  );
}
