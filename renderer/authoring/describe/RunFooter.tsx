import { PenLine } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Authored, Review } from '#shared/contract/author';
import type { Run } from '#shared/contract/runs';
import { useAction } from '../../api/action';
import { client } from '../../api/client';
import { CancelButton } from '../../runs/RunControls';
import { Button } from '../../ui/Button';
import { formatUsage } from '../../ui/format';
import { navigate, type Route } from '../../window/navigation';
import { usePublished } from '../published';
import { ReviewChoices } from './ReviewChoices';

type RunFooterProps = { run: Run; review?: Review; onBack(): void; onClose(): void };

export function RunFooter({ run, review, onBack, onClose }: RunFooterProps): ReactNode {
  const { id } = run;
  function leaveFor(route: Route): void {
    onClose();
    navigate(route);
  }
  const edit = useAction({
    mutationFn: async (programId: string) =>
      (await client.catalog.show({ id: programId })).workingCopy ?? client.authoring.copy({ programId }),
    onSuccess: ({ path }) => leaveFor({ page: 'authoring', path }),
  });
  const name = run.status === 'completed' ? (run.output as Authored).workflow_id : undefined;
  const program = usePublished(name);
  return (
    <>
      <Button variant="ghost" className="-ml-2.5" onClick={() => leaveFor({ page: 'run', id })}>
        Open the run
      </Button>
      <span className="mr-auto text-faint text-xs">{run.usage && formatUsage(run.usage)}</span>
      {review ? <ReviewChoices runId={id} review={review} onDiscarded={onBack} /> : <CancelButton run={run} />}
      {run.finishedAt && !name && (
        <Button autoFocus variant="primary" onClick={onBack}>
          Back to the request
        </Button>
      )}
      {name && (
        <>
          <Button
            icon={PenLine}
            busy={edit.isPending}
            disabled={!program}
            onClick={() => program && edit.mutate(program.id)}
          >
            Edit
          </Button>
          <Button autoFocus onClick={onClose}>
            Done
          </Button>
        </>
      )}
    </>
  );
}
