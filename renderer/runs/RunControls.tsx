import { CircleStop, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Run } from '#shared/contract/runs';
import type { FailureRecord } from '#shared/failure';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { Notice } from '../ui/Notice';
import { hasDiverged } from './continuing/continuations';

export function CancelButton({ run, size }: { run: Run; size?: 'sm' }): ReactNode {
  const cancel = useAction(api.runs.cancel.mutationOptions());
  if (run.finishedAt) return null;
  return (
    <Button
      size={size}
      icon={CircleStop}
      busy={cancel.isPending || run.cancelling}
      onClick={() => cancel.mutate({ id: run.id })}
    >
      {run.cancelling ? 'Cancelling…' : 'Cancel'}
    </Button>
  );
}

export function InterruptedNotice({ run }: { run: Run }): ReactNode {
  const resume = useAction(api.runs.resume.mutationOptions());
  if (run.status !== 'interrupted') return null;
  const action = (
    <Button
      size="sm"
      variant={hasDiverged(run) ? undefined : 'primary'}
      icon={Play}
      busy={resume.isPending}
      onClick={() => resume.mutate({ id: run.id })}
    >
      Resume
    </Button>
  );
  return (
    <Notice tone="warning" title="This run was interrupted" action={action}>
      <InterruptionCause error={run.error} />
    </Notice>
  );
}

export function InterruptionCause({ error }: { error?: FailureRecord }): ReactNode {
  const { message = 'Resumed, the same run goes on from where it stopped, and repeats no finished step.', trace } =
    error ?? {};
  return (
    <>
      <p className="whitespace-pre-wrap">{message}</p>
      {trace && <Code text={trace} className="mt-2 max-h-72" />}
    </>
  );
}
