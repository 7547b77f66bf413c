import clsx from 'clsx';
import { Circle, CircleCheck, CircleX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GateJob, GateStage } from '#shared/contract/authoring';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { Button } from '../../ui/Button';
import { CodeFrame } from '../../ui/Code';
import { ErrorNotice, Notice } from '../../ui/Notice';
import { Spinner } from '../../ui/States';
import { PublishedNotice } from '../PublishedNotice';
import { Warnings } from './ProposalView';
import { FailedRecordings, failedRecordingsOf, type RecordingActions, UpdatedRecordings } from './Recordings';

const STAGES: Record<GateJob['goal'], GateStage[]> = {
  test: ['validate', 'test'],
  publish: ['validate', 'test', 'commit'],
};
const STAGE_LABELS: Record<GateStage, string> = { validate: 'Validate', test: 'Test', commit: 'Commit' };

type GateJobViewProps = {
  subject: string;
  job: GateJob;
  /** Shows afresh what publishing would do. */
  onReview?(): void;
  recordings?: RecordingActions;
  className?: string;
};

export function GateJobView({ subject, job, onReview, recordings, className }: GateJobViewProps): ReactNode {
  const { stage, output, ending } = job;
  const cancel = useAction(api.authoring.cancelJob.mutationOptions());
  const log = output && (
    // Reversed, the box stays scrolled to its end as text arrives.
    <CodeFrame role="log" aria-label="Test output" className="flex min-h-16 flex-col-reverse px-3 py-2">
      <code className="whitespace-pre-wrap wrap-anywhere">{output.trimEnd()}</code>
    </CodeFrame>
  );
  return (
    <div className={clsx('flex flex-col gap-2', className)}>
      <div className="flex h-6 shrink-0 items-center justify-between">
        <Stages job={job} />
        {!ending && stage !== 'commit' && (
          <Button size="sm" onClick={() => cancel.mutate({ subject })}>
            Cancel
          </Button>
        )}
      </div>
      <Verdict {...{ job, onReview, recordings }} />
      {hasDiffs(job) ? (
        // Other tests may have failed too, and only the output says so.
        <details open={ending?.kind === 'failed'} className="pb-3">
          <summary className="disclosure py-1 text-muted text-xs">The whole output</summary>
          {log}
        </details>
      ) : (
        log
      )}
    </div>
  );
}

/** The verdict then shows what the output would, and better. */
const hasDiffs = ({ ending }: GateJob): boolean =>
  ending?.kind === 'failed'
    ? failedRecordingsOf(ending.error).length > 0
    : ending?.kind === 'done' && !!ending.updated?.length;

function Stages({ job: { goal, stage: current, output, ending } }: { job: GateJob }): ReactNode {
  const stages = STAGES[goal];
  // Before the tests begin, only installing has anything to say.
  const labels = current === 'validate' && output ? { ...STAGE_LABELS, validate: 'Install packages' } : STAGE_LABELS;
  function iconOf(stage: GateStage): ReactNode {
    if (ending?.kind === 'done' || stages.indexOf(stage) < stages.indexOf(current)) {
      return <CircleCheck role="img" aria-label="Done" className="size-3.5 text-success" />;
    }
    if (stage !== current || (ending && ending.kind !== 'failed')) return <Circle className="size-3.5 text-faint" />;
    if (!ending) return <Spinner className="size-3.5" />;
    return <CircleX role="img" aria-label="Failed" className="size-3.5 text-danger" />;
  }
  return (
    <ol aria-label="Stages" className="flex gap-4 text-muted text-xs">
      {stages.map((stage) => (
        <li key={stage} aria-current={!ending && stage === current && 'step'} className="flex items-center gap-1.5">
          {iconOf(stage)}
          {labels[stage]}
        </li>
      ))}
    </ol>
  );
}

/** The refusals that another look at what would be published can answer. */
const OVERTAKEN: Record<string, string> = {
  revision_moved: 'Another revision was published first, so this one was not.',
  changed_on_disk: 'The files changed after you looked at them, so nothing was published.',
};

type VerdictProps = Pick<GateJobViewProps, 'job' | 'onReview' | 'recordings'>;

function Verdict({ job: { ending, output, stage }, onReview, recordings }: VerdictProps): ReactNode {
  if (!ending) return null;
  if (ending.kind === 'cancelled') return <Notice title="Cancelled." />;
  if (ending.kind === 'interrupted') {
    return (
      <Notice
        tone="warning"
        title="Repertoire stopped before this was done. See which revision is published, and try again."
      />
    );
  }
  if (ending.kind === 'done') {
    const { validation, revision, warnings } = ending;
    return (
      <>
        {revision && <PublishedNotice name={validation.name ?? ''} revision={revision} />}
        {!revision && warnings.length === 0 && <Notice tone="success" title="The tests passed." />}
        <Warnings warnings={warnings} />
        <UpdatedRecordings updated={ending.updated} />
      </>
    );
  }
  const { error } = ending;
  if (onReview && OVERTAKEN[error.code]) {
    const review = (
      <Button size="sm" onClick={onReview}>
        Review…
      </Button>
    );
    return <Notice tone="warning" title={OVERTAKEN[error.code]} action={review} />;
  }
  const failures = failedRecordingsOf(error);
  if (failures.length > 0) return <FailedRecordings failures={failures} actions={recordings} />;
  // The trace of failed tests is the output that is already shown.
  return <ErrorNotice error={output && stage === 'test' ? { ...error, trace: undefined } : error} />;
}
