import clsx from 'clsx';
import { Circle, CircleCheck, CircleX, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { failureOf } from '../../api/failure';
import { opener } from '../../chat/chats';
import { Button } from '../../ui/Button';
import { CodeFrame } from '../../ui/Code';
import { shortHash } from '../../ui/format';
import { ErrorNotice, Notice } from '../../ui/Notice';
import { Spinner } from '../../ui/States';
import type { GateJob, Stage } from './jobs';

const STAGES: Record<GateJob['goal'], Stage[]> = {
  test: ['validate', 'test'],
  publish: ['validate', 'test', 'commit'],
};
const STAGE_LABELS: Record<Stage, string> = { validate: 'Validate', test: 'Test', commit: 'Commit' };

type GateJobViewProps = {
  job: GateJob;
  /** Shows what another publisher put there first. */
  onReview?(): void;
  className?: string;
};

export function GateJobView({ job, onReview, className }: GateJobViewProps): ReactNode {
  const { stage, output, ending } = job;
  return (
    <div className={clsx('flex flex-col gap-2', className)}>
      <div className="flex h-6 shrink-0 items-center justify-between">
        <Stages job={job} />
        {!ending && stage !== 'commit' && (
          <Button size="sm" onClick={job.cancel}>
            Cancel
          </Button>
        )}
      </div>
      <Verdict job={job} onReview={onReview} />
      {output && (
        // Reversed, the box stays scrolled to its end as text arrives.
        <CodeFrame role="log" aria-label="Test output" className="flex min-h-16 flex-col-reverse px-3 py-2">
          <code>{output.trimEnd()}</code>
        </CodeFrame>
      )}
    </div>
  );
}

function Stages({ job: { goal, stage: current, ending } }: { job: GateJob }): ReactNode {
  const stages = STAGES[goal];
  function iconOf(stage: Stage): ReactNode {
    if (ending?.kind === 'done' || stages.indexOf(stage) < stages.indexOf(current)) {
      return <CircleCheck role="img" aria-label="Done" className="size-3.5 text-success" />;
    }
    if (stage !== current || ending?.kind === 'cancelled') return <Circle className="size-3.5 text-faint" />;
    if (!ending) return <Spinner className="size-3.5" />;
    return <CircleX role="img" aria-label="Failed" className="size-3.5 text-danger" />;
  }
  return (
    <ol aria-label="Stages" className="flex gap-4 text-muted text-xs">
      {stages.map((stage) => (
        <li key={stage} aria-current={!ending && stage === current && 'step'} className="flex items-center gap-1.5">
          {iconOf(stage)}
          {STAGE_LABELS[stage]}
        </li>
      ))}
    </ol>
  );
}

function Verdict({ job: { ending, output }, onReview }: GateJobViewProps): ReactNode {
  if (!ending) return null;
  if (ending.kind === 'cancelled') return <Notice title="Cancelled." />;
  if (ending.kind === 'done') {
    const { name = '' } = ending.validation;
    if (!ending.revision) return <Notice tone="success" title="The tests passed." />;
    const use = (
      <Button size="sm" variant="primary" icon={Play} onClick={() => opener.openForm({ name })}>
        Use
      </Button>
    );
    return <Notice tone="success" title={`Published ${name} at ${shortHash(ending.revision)}.`} action={use} />;
  }
  const failure = failureOf(ending.error);
  if (failure.code === 'revision_moved' && onReview) {
    const review = (
      <Button size="sm" onClick={onReview}>
        Review…
      </Button>
    );
    return <Notice tone="warning" title="Another revision was published first, so this one was not." action={review} />;
  }
  // The trace of failed tests is the output that is already shown.
  return <ErrorNotice error={output ? { ...failure, trace: undefined } : failure} />;
}
