import type { UseMutationResult } from '@tanstack/react-query';
import { ArrowDownToLine } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Update, Workspace } from '#shared/contract/authoring';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { formatCount, shortHash } from '../../ui/format';
import { Notice } from '../../ui/Notice';
import { Section } from '../../ui/Page';
import { RevisionChanges } from '../RevisionChanges';

type BehindNoticeProps = { workspace: Workspace; update: UseMutationResult<Update, Error, void> };

/** Says that the files lack a published revision, and afterwards, what an update left to the author. */
export function BehindNotice({ workspace: { name, behind }, update }: BehindNoticeProps): ReactNode {
  const [looking, setLooking] = useState(false);
  if (!behind) return update.data && <Conflicts {...update.data} onDismiss={update.reset} />;
  const { origin, missed } = behind;
  const choices = (
    <>
      <Button size="sm" variant="ghost" onClick={() => setLooking(true)}>
        Show changes
      </Button>
      <Button size="sm" icon={ArrowDownToLine} busy={update.isPending} onClick={() => update.mutate()}>
        Update
      </Button>
    </>
  );
  return (
    <>
      <Notice
        tone="warning"
        title={`These files are ${formatCount(missed.length, 'revision')} behind`}
        action={choices}
      >
        They come from {shortHash(origin)}. Updating brings in what was published since, and keeps your changes.
      </Notice>
      {looking && (
        <Dialog wide title={`Published since ${shortHash(origin)}`} onClose={() => setLooking(false)}>
          <div className="space-y-5">
            {missed.map(({ commit, message }) => (
              <Section key={commit} title={`${shortHash(commit)} · ${message}`}>
                <RevisionChanges name={name} commit={commit} />
              </Section>
            ))}
          </div>
        </Dialog>
      )}
    </>
  );
}

function Conflicts({ revision, conflicts, onDismiss }: Update & { onDismiss(): void }): ReactNode {
  if (conflicts.length === 0) return null;
  const dismiss = (
    <Button size="sm" onClick={onDismiss}>
      Done
    </Button>
  );
  return (
    <Notice
      tone="warning"
      title={`You and ${shortHash(revision)} both changed ${conflicts.join(', ')}`}
      action={dismiss}
    >
      Both versions stand between {'<<<<<<<'} and {'>>>>>>>'}. Keep what you want, and remove the markers. A file that
      one side removed, or that is not text, was kept whole.
    </Notice>
  );
}
