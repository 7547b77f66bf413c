import { skipToken, useQuery } from '@tanstack/react-query';
import { ChevronRight, FlaskConical, Maximize2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Run } from '#shared/contract/runs';
import { api } from '../api/client';
import { failureOf } from '../api/failure';
import { RunOutcomes } from '../outcomes/RunOutcomes';
import { IconButton } from '../ui/Button';
import { formatCount, formatUsage } from '../ui/format';
import { ErrorNotice, Notice } from '../ui/Notice';
import { Loading } from '../ui/States';
import { Duration } from '../ui/Time';
import { navigate } from '../window/navigation';
import { ChangesLink } from './changes/ChangesLink';
import { ContinueOffer } from './continuing/ContinueOffer';
import { invitesContinuing, useContinuations } from './continuing/continuations';
import { CancelButton } from './RunControls';
import { RunState } from './RunState';
import { RunStatus } from './RunStatus';
import { useRecentSteps } from './recent-steps';
import { canBecomeTest, SaveTestDialog } from './SaveTestDialog';
import { StepRow } from './StepRow';
import { openStep } from './selection';

/** A run as it appears in a chat. Once it is continued, the run that took it up stands below it. */
export function RunCard({ runId }: { runId: string }): ReactNode {
  const { data: run, error } = useQuery(api.runs.show.queryOptions({ input: { id: runId } }));
  if (error && failureOf(error).code === 'unknown_run') return <Notice>This run has been deleted.</Notice>;
  if (!run && error) return <ErrorNotice error={error} />;
  if (!run) return <Loading />;
  return <WithContinuation run={run} />;
}

/** Of several attempts only the last is shown, and none after one has completed. */
function WithContinuation({ run }: { run: Run }): ReactNode {
  const later = useContinuations(run);
  const continuations = invitesContinuing(run) ? later : [];
  const id = (continuations.find(({ status }) => status === 'completed') ?? continuations.at(-1))?.id;
  const next = useQuery(api.runs.show.queryOptions({ input: id ? { id } : skipToken })).data;
  const offerFor = (last: Run): ReactNode => <ContinueOffer run={last} onStarted={() => {}} />;
  return (
    <>
      <Card run={run} offer={!id && offerFor(run)} />
      {next && <Card key={next.id} run={next} offer={offerFor(next)} />}
    </>
  );
}

function Card({ run, offer }: { run: Run; offer?: ReactNode }): ReactNode {
  const [isSaving, setSaving] = useState(false);
  return (
    <article aria-label={`Run of ${run.program}`} className="card @container divide-y">
      <header className="flex h-10 items-center gap-2 pr-2 pl-4">
        <h2 className="truncate font-medium">{run.program}</h2>
        <RunStatus run={run} />
        <span className="ml-auto shrink-0 px-1 text-faint text-xs">
          {run.usage && `${formatUsage(run.usage)} · `}
          <Duration from={run.createdAt} to={run.finishedAt} />
        </span>
        <CancelButton run={run} size="sm" />
        {canBecomeTest(run) && (
          <IconButton size="sm" icon={FlaskConical} label="Save as test" onClick={() => setSaving(true)} />
        )}
        <IconButton
          size="sm"
          icon={Maximize2}
          label="Open the run"
          onClick={() => navigate({ page: 'run', id: run.id })}
        />
      </header>
      {run.stepCount > 0 && <RecentSteps run={run} />}
      <div className="space-y-4 px-4 py-3.5 empty:hidden">
        <RunState run={run} offer={offer} />
      </div>
      <ChangesLink runId={run.id} />
      {(run.status === 'completed' || run.status === 'failed') && (
        <footer className="px-4 py-1.5">
          <RunOutcomes run={run} />
        </footer>
      )}
      {isSaving && <SaveTestDialog runId={run.id} onClose={() => setSaving(false)} />}
    </article>
  );
}

/** Open while the run goes on, and folded once the result matters more. */
function RecentSteps({ run }: { run: Run }): ReactNode {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? !run.finishedAt;
  const steps = useRecentSteps(run.id, open);
  return (
    <div className="px-4 py-1">
      <button
        type="button"
        aria-expanded={open}
        className="group flex h-6 items-center gap-2 rounded-sm text-faint text-xs hover:text-fg"
        onClick={() => setChosen(!open)}
      >
        <ChevronRight className="size-3.5 group-aria-expanded:rotate-90" />
        {formatCount(run.stepCount, 'step')}
      </button>
      {open && (
        <ol aria-label="Latest steps" className="pb-1">
          {steps.map((step) => (
            <li key={step.number}>
              <button
                type="button"
                className="flex h-6.5 w-full items-center gap-2 rounded-sm text-left text-muted hover:text-fg"
                onClick={() => openStep(run.id, step.number)}
              >
                <StepRow step={step} />
              </button>
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
