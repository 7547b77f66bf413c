import { skipToken, useQuery } from '@tanstack/react-query';
import { FlaskConical, Maximize2, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Workspace } from '#shared/contract/authoring';
import type { Run } from '#shared/contract/runs';
import { api } from '../../../api/client';
import { ChangesLink } from '../../../runs/changes/ChangesLink';
import { invitesContinuing } from '../../../runs/continuing/continuations';
import { Refusal, runInTheWay } from '../../../runs/continuing/Refusal';
import { CancelButton } from '../../../runs/RunControls';
import { RunState } from '../../../runs/RunState';
import { RunStatus } from '../../../runs/RunStatus';
import { canBecomeTest, SaveTestDialog } from '../../../runs/SaveTestDialog';
import { StepPanel } from '../../../runs/StepPanel';
import { Timeline } from '../../../runs/Timeline';
import { Button, IconButton } from '../../../ui/Button';
import { formatCost } from '../../../ui/format';
import { Notice } from '../../../ui/Notice';
import { Loaded, Loading } from '../../../ui/States';
import { Tabs } from '../../../ui/Tabs';
import { navigate } from '../../../window/navigation';
import { TryForm } from './TryForm';
import type { Trying } from './use-try';

type TryPaneProps = { workspace: Workspace; trying: Trying };

/** Beside the code: a run of it with its steps, and the input for the next. */
export function TryPane({ workspace, trying }: TryPaneProps): ReactNode {
  const { runId, tab, openTab } = trying;
  const query = useQuery(api.runs.show.queryOptions({ input: runId ? { id: runId } : skipToken }));
  const run = query.data;
  const [chosen, setChosen] = useState<{ runId: string; number: number }>();
  const step = chosen?.runId === runId ? chosen?.number : undefined;
  // A card that waits for a decision matters more than the steps before it.
  const needsRoom = run?.waits.some(({ kind }) => kind !== 'timer');
  const state = (
    <div className="space-y-4 p-4">
      {tab !== 'input' && <TryRefusal run={run} trying={trying} />}
      {trying.isStarting && !runId && <Loading label="Starting…" />}
      {runId && <Loaded query={query}>{(loaded) => <TriedRun run={loaded} path={workspace.path} />}</Loaded>}
    </div>
  );
  const form = (
    <div className="p-4">
      <TryForm workspace={workspace} trying={trying} />
    </div>
  );
  const tabs = [
    (runId !== undefined || tab === 'run') && { id: 'run', label: 'Run', content: state },
    { id: 'input', label: 'Input', content: form },
    run &&
      step !== undefined && {
        id: 'step',
        label: `Step ${step}`,
        content: <StepPanel key={step} run={run} number={step} />,
      },
  ];
  return (
    <aside aria-label="Try" className="relative flex w-[45%] max-w-160 shrink-0 flex-col border-l lg:w-[38%]">
      <Tabs label="Try" tabs={tabs} value={tab} onChange={openTab} listClassName="pr-18 pl-4" />
      <div className="absolute top-1.5 right-2.5 flex gap-0.5">
        {run && (
          <IconButton
            size="sm"
            icon={Maximize2}
            label="Open the run"
            onClick={() => navigate({ page: 'run', id: run.id })}
          />
        )}
        <IconButton size="sm" icon={X} label="Close" onClick={trying.close} />
      </div>
      {run && run.stepCount > 0 && (tab === 'step' || (tab === 'run' && !needsRoom)) && (
        <div className="flex max-h-[35%] shrink-0 flex-col border-t py-1.5">
          <Timeline
            key={run.id}
            runId={run.id}
            count={run.stepCount}
            selected={tab === 'step' ? step : undefined}
            onSelect={(number) => {
              setChosen({ runId: run.id, number });
              openTab('step');
            }}
          />
        </div>
      )}
    </aside>
  );
}

function TryRefusal({ run, trying: { refusal, attempt, start } }: { run?: Run; trying: Trying }): ReactNode {
  if (!refusal) return null;
  if (!runInTheWay(refusal)) return <Refusal title="It cannot be tried yet" error={refusal} />;
  if (!run || run.finishedAt) return null;
  if (run.status === 'uncertain') return <Notice tone="warning">Say whether this happened, then try again.</Notice>;
  const action = (
    <Button size="sm" onClick={() => start({ ...attempt, cancelling: run.id })}>
      Cancel it and try
    </Button>
  );
  return (
    <Notice tone="warning" title="This run is still under way" action={action}>
      To leave it running, try without reuse, under Input.
    </Notice>
  );
}

function TriedRun({ run, path }: { run: Run; path: string }): ReactNode {
  const [isSaving, setSaving] = useState(false);
  const hint = invitesContinuing(run) && (
    <p className="text-faint text-xs">Fix the code, and press Try. What this run finished is reused.</p>
  );
  return (
    <>
      <div className="flex h-6 items-center gap-2">
        <RunStatus run={run} />
        <span className="min-w-0 flex-1 truncate text-faint text-xs">{run.usage && formatCost(run.usage.costUsd)}</span>
        <CancelButton run={run} size="sm" />
        {canBecomeTest(run) && (
          <Button size="sm" icon={FlaskConical} onClick={() => setSaving(true)}>
            Save as test
          </Button>
        )}
      </div>
      <RunState run={run} offer={hint} />
      <div className="card overflow-clip empty:hidden">
        <ChangesLink runId={run.id} />
      </div>
      {isSaving && <SaveTestDialog runId={run.id} path={path} onClose={() => setSaving(false)} />}
    </>
  );
}
