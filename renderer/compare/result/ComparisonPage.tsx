import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { Notice } from '../../ui/Notice';
import { PageHeader } from '../../ui/Page';
import { Loaded } from '../../ui/States';
import { StateBadge } from '../../ui/Status';
import { RelativeTime } from '../../ui/Time';
import { navigate } from '../../window/navigation';
import { EVAL_STATUS_INFO, titleOf } from '../summary';
import { Controls } from './Controls';
import { Results } from './Results';

export function ComparisonPage({ id }: { id: string }): ReactNode {
  const query = useQuery(api.evals.show.queryOptions({ input: { id } }));
  const comparison = query.data;
  const detail = comparison && (
    <>
      <StateBadge {...EVAL_STATUS_INFO[comparison.status]} />
      <RelativeTime time={comparison.createdAt} className="shrink-0 text-faint text-xs max-md:hidden" />
    </>
  );
  return (
    <>
      <PageHeader
        title={comparison ? titleOf(comparison) : 'Comparison'}
        parent={{ label: 'Comparisons', onClick: () => navigate({ page: 'comparisons' }) }}
        detail={detail}
      >
        {comparison && <Controls comparison={comparison} />}
      </PageHeader>
      {comparison?.notice && (
        <Notice tone="warning" className="mx-3 mt-2 shrink-0">
          {comparison.notice}
        </Notice>
      )}
      <Loaded query={query}>{(loaded) => <Results comparison={loaded} />}</Loaded>
    </>
  );
}
