import { useQuery } from '@tanstack/react-query';
import { WandSparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { AUTHOR_AGENT } from '#shared/contract/author';
import { api } from '../../api/client';
import { Frame, type WaitProps } from '../../runs/waits/Frame';
import { DraftReview } from './DraftReview';
import { ReviewChoices } from './ReviewChoices';

/** A draft that the author agent waits to publish. Any other consent is left to `children`. */
export function ReviewCard({ wait, children }: WaitProps<'consent'> & { children: ReactNode }): ReactNode {
  const { runId, program } = wait;
  const asked = { input: { id: runId }, enabled: program === AUTHOR_AGENT, gcTime: 0 };
  const { data: review, isLoading } = useQuery(api.author.review.queryOptions(asked));
  if (isLoading) return null;
  if (!review) return children;
  return (
    <Frame icon={WandSparkles} title={`Publish ${review.name}, as a model wrote it?`}>
      <div className="max-h-112 overflow-y-auto">
        <DraftReview review={review} />
      </div>
      <div className="flex justify-end gap-2">
        <ReviewChoices runId={runId} review={review} />
      </div>
    </Frame>
  );
}
