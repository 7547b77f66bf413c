import { ArrowDownToLine } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Proposal } from '#shared/contract/authoring';
import { useAction } from '../../api/action';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { shortHash } from '../../ui/format';
import { ProposalView } from './ProposalView';

type PublishDialogProps = {
  proposal: Proposal;
  onPublish(proposal: Proposal): Promise<void>;
  /** Given when the files are behind what is published. */
  onUpdate?(): void;
  onClose(): void;
};

export function PublishDialog({ proposal, onPublish, onUpdate, onClose }: PublishDialogProps): ReactNode {
  const { name, replaces, warnings } = proposal;
  const publish = useAction({ mutationFn: onPublish, onSuccess: onClose, meta: { inline: true } });
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button
        grants
        variant={onUpdate ? 'danger' : 'primary'}
        busy={publish.isPending}
        onClick={() => publish.mutate(proposal)}
      >
        {replaces ? 'Replace' : 'Publish'}
        {warnings.length > 0 && ' anyway'}
      </Button>
      {onUpdate && (
        <Button variant="primary" icon={ArrowDownToLine} onClick={onUpdate}>
          Update first
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      wide
      title={replaces ? `Replace the published ${name}?` : `Publish ${name}?`}
      description={
        replaces
          ? `If the tests pass, Use runs this code instead of ${shortHash(replaces)}. That revision stays in the history, and programs that pin it keep it.`
          : 'If the tests pass, it joins your programs.'
      }
      error={publish.error}
      footer={footer}
      onClose={onClose}
    >
      <ProposalView proposal={proposal} />
    </Dialog>
  );
}
