import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Review } from '#shared/contract/author';
import type { Run } from '#shared/contract/runs';
import { api } from '../../api/client';
import { Code } from '../../ui/Code';
import { Notice } from '../../ui/Notice';
import { Section } from '../../ui/Page';
import { ProposalView } from '../gate/ProposalView';

/** Nothing unless the run waits for its draft to be published. */
export function useReview(run?: Run): UseQueryResult<Review> | undefined {
  const enabled = run?.waits.some(({ kind }) => kind === 'consent') ?? false;
  const query = useQuery(api.author.review.queryOptions({ input: { id: run?.id ?? '' }, enabled, gcTime: 0 }));
  return enabled ? query : undefined;
}

export function DraftReview({ review }: { review: Review }): ReactNode {
  const { name, isOvertaken, testOutput } = review;
  if (isOvertaken) {
    return (
      <Notice tone="warning" title={`${name} has changed since the model began`}>
        Publishing this draft would undo that. Discard it, and ask again.
      </Notice>
    );
  }
  return (
    <ProposalView proposal={review}>
      <Section title="Tests">
        <details>
          <summary className="disclosure">
            <CircleCheck className="size-3.5 text-success" />
            They passed in the sandbox. The model wrote them too.
          </summary>
          <Code text={testOutput} className="mt-2 max-h-56" />
        </details>
      </Section>
    </ProposalView>
  );
}
