import type { UseQueryResult } from '@tanstack/react-query';
import clsx from 'clsx';
import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ValidationReport } from '#shared/contract/authoring';
import type { Diagnostic } from '#shared/formats/format';
import { Badge } from '../../ui/Badge';
import { Diagnostics } from '../../ui/Diagnostics';
import { Loaded } from '../../ui/States';
import { Tabs } from '../../ui/Tabs';
import { GateJobView } from '../gate/GateJobView';
import type { GateJob } from '../gate/jobs';

type PanelProps = {
  tab: string;
  onTab(tab: string): void;
  validation: UseQueryResult<ValidationReport>;
  job?: GateJob;
  onOpen(diagnostic: Diagnostic): void;
  onReview(): void;
};

/** Under the code: what is wrong with it, and what the last test or publication said. */
export function Panel({ tab, onTab, validation, job, onOpen, onReview }: PanelProps): ReactNode {
  const count = validation.data?.diagnostics.length ?? 0;
  const problems = (
    <Loaded query={validation}>
      {({ diagnostics }) =>
        count > 0 ? (
          <Diagnostics diagnostics={diagnostics} onOpen={onOpen} />
        ) : (
          <p role="status" className="flex items-center gap-2.5 px-3 py-2.5 text-muted">
            <CircleCheck className="size-3.5 text-success" />
            No problems.
          </p>
        )
      }
    </Loaded>
  );
  const output = job ? (
    <GateJobView job={job} onReview={onReview} className="h-full p-3 pt-2" />
  ) : (
    <p className="px-3 py-2.5 text-muted">Test or publish the program to see its tests run here.</p>
  );
  const label = <>Problems {count > 0 && <Badge tone={validation.data?.ok ? 'warning' : 'danger'}>{count}</Badge>}</>;
  return (
    <div className={clsx('flex shrink-0 flex-col border-t', tab === 'output' && job ? 'h-[42%]' : 'h-44')}>
      <Tabs
        label="Results"
        listClassName="px-3"
        value={tab}
        onChange={onTab}
        tabs={[
          { id: 'problems', label, content: problems },
          { id: 'output', label: 'Output', content: output },
        ]}
      />
    </div>
  );
}
