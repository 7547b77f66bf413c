import type { ReactNode } from 'react';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { shortHash } from '../../ui/format';
import { Notice } from '../../ui/Notice';
import { RevisionChanges } from '../RevisionChanges';

/** `isUnseen` says that the revision was published after the author opened the editor. */
export type Replacement = { name: string; revision: string; isUnseen: boolean };

type ReplaceDialogProps = Replacement & { onConfirm(): void; onClose(): void };

export function ReplaceDialog({ name, revision, isUnseen, onConfirm, onClose }: ReplaceDialogProps): ReactNode {
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" onClick={onConfirm}>
        {isUnseen ? 'Replace anyway' : 'Replace'}
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Replace the published ${name}?`}
      description={`If the tests pass, Use runs this code instead of ${shortHash(revision)}. That revision stays in the history, and programs that pin it keep it.`}
      wide={isUnseen}
      footer={footer}
      onClose={onClose}
    >
      {isUnseen && (
        <div className="space-y-3">
          <Notice tone="warning" title={`${shortHash(revision)} was published while you were editing.`}>
            Your files may lack its changes, which are shown below.
          </Notice>
          <RevisionChanges name={name} commit={revision} />
        </div>
      )}
    </Dialog>
  );
}
