import { useQuery } from '@tanstack/react-query';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Authored } from '#shared/contract/author';
import type { Run, Step } from '#shared/contract/runs';
import { asText } from '#shared/json';
import { api } from '../../api/client';
import { useStreamed } from '../../api/live';
import { InterruptedNotice } from '../../runs/RunControls';
import { UnlessWaiting } from '../../runs/UnlessWaiting';
import { Code } from '../../ui/Code';
import { formatCount } from '../../ui/format';
import { ErrorNotice, Notice } from '../../ui/Notice';
import { StatusIcon } from '../../ui/Status';
import { Duration } from '../../ui/Time';
import { PublishedNotice } from '../PublishedNotice';

const ROW = 'flex h-8 w-full items-center gap-2.5 px-3 text-left';

/** The agent's steps as they happen, then how it ended. */
export function AgentSteps({ run, task, onLeave }: { run: Run; task: string; onLeave(): void }): ReactNode {
  const { data = [] } = useQuery(api.runs.steps.queryOptions({ input: { id: run.id } }));
  const steps = data.filter(({ tool }) => tool !== 'describe_tools');
  return (
    <div className="space-y-3">
      <p className="line-clamp-3 whitespace-pre-wrap text-muted wrap-anywhere">{task}</p>
      <Outcome run={run} onLeave={onLeave} />
      <ol aria-label="Progress" aria-live="polite" className="divide-y overflow-hidden rounded-lg border empty:hidden">
        {steps.map((step) => (
          <li key={step.number}>
            <AgentStepRow runId={run.id} step={step} />
          </li>
        ))}
      </ol>
      {!run.finishedAt && <p className="text-faint text-xs">You can close this. The work goes on.</p>}
    </div>
  );
}

function AgentStepRow({ runId, step }: { runId: string; step: Step }): ReactNode {
  const [open, setOpen] = useState(false);
  const { number, key, label, tool, startedAt, finishedAt } = step;
  // A reply that could not be used has no failed step, only this note.
  const status = key.endsWith('/unusable') ? 'failed' : step.status;
  const asked = { input: { id: runId, number }, enabled: status === 'failed' };
  const detail = useQuery(api.runs.step.queryOptions(asked)).data;
  const error = detail && (detail.error ?? { message: asText(detail.output ?? ''), trace: undefined });
  const written = useStreamed(runId)?.text.length;
  const isAsking = tool === 'model_request' && status === 'running';
  const writing = written && formatCount(written, 'character');
  const contents = (
    <>
      <StatusIcon status={status} />
      <span className="shrink-0">{label}</span>
      <span aria-live="off" className="min-w-0 flex-1 truncate text-faint text-xs">
        {error?.message ?? (isAsking && <UnlessWaiting id={runId}>{writing || null}</UnlessWaiting>)}
      </span>
      {error && <ChevronRight className={open ? 'size-3.5 rotate-90 text-faint' : 'size-3.5 text-faint'} />}
      <span aria-live="off" className="w-14 shrink-0 text-right text-faint text-xs tabular-nums">
        <Duration from={startedAt} to={finishedAt} />
      </span>
    </>
  );
  if (!error) return <div className={ROW}>{contents}</div>;
  return (
    <>
      <button type="button" aria-expanded={open} className={`${ROW} hover:bg-hover`} onClick={() => setOpen(!open)}>
        {contents}
      </button>
      {open && <Code wrap={!error.trace} text={error.trace ?? error.message} className="mx-3 mt-1 mb-3 max-h-56" />}
    </>
  );
}

function Outcome({ run, onLeave }: { run: Run; onLeave(): void }): ReactNode {
  if (run.status === 'completed') {
    const { workflow_id, revision } = run.output as Authored;
    return <PublishedNotice name={workflow_id} revision={revision} onUse={onLeave} />;
  }
  // The trace is left to the step that failed, and to the run's own page.
  if (run.status === 'failed') return <ErrorNotice error={{ ...run.error, trace: undefined }} />;
  if (run.status === 'cancelled') return <Notice>The work was cancelled.</Notice>;
  return <InterruptedNotice run={run} />;
}
