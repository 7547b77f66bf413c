import { Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Review } from '#shared/contract/author';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { Choice } from '../../runs/waits/Choices';

type ReviewChoicesProps = { runId: string; review: Review; onDiscarded?(): void };

export function ReviewChoices({ runId: id, review, onDiscarded }: ReviewChoicesProps): ReactNode {
  const discard = useAction(api.runs.cancel.mutationOptions({ onSuccess: onDiscarded }));
  const publish = useAction(api.runs.consent.mutationOptions());
  return (
    <>
      <Choice busy={discard.isPending} onClick={() => discard.mutate({ id })}>
        Discard
      </Choice>
      <Choice
        variant="primary"
        icon={Upload}
        disabled={review.isOvertaken}
        busy={publish.isPending}
        onClick={() => publish.mutate({ id, key: review.key, decision: 'once' })}
      >
        Publish
      </Choice>
    </>
  );
}
