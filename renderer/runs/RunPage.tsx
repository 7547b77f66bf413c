import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Run } from '#shared/contract/runs';
import { api } from '../api/client';
import { wayBackFromTrial } from '../compare/places';
import { PageHeader } from '../ui/Page';
import { Loaded } from '../ui/States';
import { Tabs } from '../ui/Tabs';
import { returnTo } from '../window/navigation';
import { CHANGES_TAB, useChangesTab } from './changes/ChangesTab';
import { RunActions } from './RunActions';
import { RunGraph } from './RunGraph';
import { RunOverview } from './RunOverview';
import { RunStatus } from './RunStatus';
import { StepPanel } from './StepPanel';
import { openStep, openTab, returnToRun, useSelection } from './selection';
import { Timeline } from './Timeline';

export function RunPage({ id }: { id: string }): ReactNode {
  const query = useQuery(api.runs.show.queryOptions({ input: { id } }));
  const run = query.data;
  const parentId = run?.parentId;
  const parent = parentId
    ? { label: 'Parent run', onClick: () => returnToRun(parentId) }
    : (wayBackFromTrial(id) ?? { label: 'Runs', onClick: () => returnTo('runs') });
  return (
    <>
      <PageHeader title={run?.program ?? 'Run'} parent={parent} detail={run && <RunStatus run={run} />}>
        {run && <RunActions run={run} />}
      </PageHeader>
      <Loaded query={query}>{(loaded) => <RunBody run={loaded} />}</Loaded>
    </>
  );
}

function RunBody({ run }: { run: Run }): ReactNode {
  const { tab, step } = useSelection(run.stepCount);
  const changes = useChangesTab(run.id, tab === CHANGES_TAB);
  const tabs = [
    { id: 'overview', label: 'Overview', content: <RunOverview run={run} /> },
    run.hasGraph && { id: 'graph', label: 'Graph', content: <RunGraph id={run.id} /> },
    !run.trial && changes,
    step !== undefined && {
      id: 'step',
      label: `Step ${step}`,
      content: <StepPanel key={step} run={run} number={step} />,
    },
  ];
  return (
    <div className="flex min-h-0 flex-1">
      <div className="flex min-w-0 flex-1 flex-col">
        <Tabs label="Run" tabs={tabs} value={tab} onChange={(id) => openTab(run.id, id, step)} listClassName="px-5" />
      </div>
      <section aria-label="Steps" hidden={tab === CHANGES_TAB} className="flex w-[34%] max-w-96 flex-col border-l">
        <h2 className="mb-1.5 flex h-9 shrink-0 items-center gap-2 border-b px-3.5 font-medium text-muted">
          Timeline <span className="font-normal text-faint tabular-nums">{run.stepCount.toLocaleString('en')}</span>
        </h2>
        {run.stepCount > 0 ? (
          <Timeline
            runId={run.id}
            count={run.stepCount}
            selected={step}
            onSelect={(number) => openStep(run.id, number)}
          />
        ) : (
          <p className="px-3.5 py-1 text-faint">{run.finishedAt ? 'This run made no calls.' : 'No steps yet.'}</p>
        )}
      </section>
    </div>
  );
}
