import { useQuery } from '@tanstack/react-query';
import { Columns3, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { Button } from '../ui/Button';
import { PageHeader } from '../ui/Page';
import { EmptyState, Loaded } from '../ui/States';
import { ComparisonList } from './ComparisonList';
import { setUpComparison } from './places';

export function ComparisonsPage(): ReactNode {
  const query = useQuery(api.evals.list.queryOptions({ input: {} }));
  const add = (variant: 'primary' | 'secondary'): ReactNode => (
    <Button variant={variant} icon={Plus} onClick={() => setUpComparison()}>
      New comparison
    </Button>
  );
  return (
    <>
      <PageHeader
        parent={{ label: 'Abilities' }}
        title="Comparisons"
        detail={<span className="text-faint tabular-nums">{query.data?.length || ''}</span>}
      >
        {query.data?.length !== 0 && add('secondary')}
      </PageHeader>
      <Loaded query={query}>
        {(comparisons) =>
          comparisons.length > 0 ? (
            <ComparisonList comparisons={comparisons} className="min-h-0 flex-1 overflow-y-auto *:border-b" />
          ) : (
            <EmptyState icon={Columns3} title="No comparisons yet" action={add('primary')}>
              Run the same cases on a program's revisions, or on several models, and judge the outputs side by side.
            </EmptyState>
          )
        }
      </Loaded>
    </>
  );
}
