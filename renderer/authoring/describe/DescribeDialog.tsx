import { useQuery } from '@tanstack/react-query';
import { PenLine, Play, Sparkles } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import type { Authored } from '#shared/contract/author';
import type { Run } from '#shared/contract/runs';
import { useAction } from '../../api/action';
import { api, queryClient } from '../../api/client';
import { opener } from '../../chat/chats';
import { CancelButton } from '../../runs/RunControls';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { formatUsage } from '../../ui/format';
import { ErrorNotice } from '../../ui/Notice';
import { navigate } from '../../window/navigation';
import { AgentSteps } from './AgentSteps';
import { RequestForm } from './RequestForm';
import { useWork } from './work';

/** Has the author agent write a program, or with `revise`, change the published one of that name. */
export function DescribeDialog({ revise, onClose }: { revise?: string; onClose(): void }): ReactNode {
  const form = useId();
  const { work, update, forget } = useWork(revise);
  const { task, workdir, runId } = work;
  const following = useQuery(api.runs.show.queryOptions({ input: { id: runId ?? '' }, enabled: runId !== undefined }));
  const run = runId === undefined ? undefined : following.data;
  const start = useAction(
    api.author.start.mutationOptions({ onSuccess: ({ id }) => update({ runId: id }), meta: { inline: true } }),
  );
  const title = revise ? `Revise ${revise}` : 'Describe a program';

  function close(): void {
    if (run?.status === 'completed') forget();
    onClose();
  }

  function submit(): void {
    if (start.isPending || !task.trim()) return;
    const terms = { task, workdir: workdir.trim() || undefined };
    start.mutate(revise ? { action: 'revise', program: revise, ...terms } : { action: 'create', ...terms });
  }

  // A run that has been deleted cannot be followed, and its request is shown again.
  if (runId !== undefined && !following.error) {
    const footer = run && <RunFooter run={run} onBack={() => update({ runId: undefined })} onClose={close} />;
    return (
      <Dialog wide title={title} onClose={close} footer={footer}>
        {run && <AgentSteps run={run} task={task} />}
      </Dialog>
    );
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button
        type="submit"
        form={form}
        variant="primary"
        icon={Sparkles}
        busy={start.isPending}
        disabled={!task.trim()}
      >
        {revise ? 'Revise and publish' : 'Write and publish'}
      </Button>
    </>
  );
  const description = 'A model writes it, and it is published only if it passes its tests. Nothing else is run.';
  return (
    <Dialog wide title={title} description={description} onClose={close} footer={footer}>
      <RequestForm id={form} revising={revise !== undefined} work={work} onChange={update} onSubmit={submit} />
      <ErrorNotice error={start.error} className="mt-4" />
    </Dialog>
  );
}

function RunFooter({ run, onBack, onClose }: { run: Run; onBack(): void; onClose(): void }): ReactNode {
  function leaveFor(go: () => unknown): void {
    onClose();
    go();
  }
  const edit = useAction(
    api.authoring.copy.mutationOptions({
      onSuccess({ path }) {
        // The editor may be showing this very draft, as it was before the revision.
        void queryClient.invalidateQueries();
        leaveFor(() => navigate({ page: 'authoring', path }));
      },
    }),
  );
  const name = run.status === 'completed' ? (run.output as Authored).workflow_id : undefined;
  return (
    <>
      <Button variant="ghost" className="-ml-2.5" onClick={() => leaveFor(() => navigate({ page: 'run', id: run.id }))}>
        Open the run
      </Button>
      <span className="mr-auto text-faint text-xs">{run.usage && formatUsage(run.usage)}</span>
      <CancelButton run={run} />
      {run.finishedAt && !name && (
        <Button autoFocus variant="primary" onClick={onBack}>
          Back to the request
        </Button>
      )}
      {name && (
        <>
          <Button icon={PenLine} busy={edit.isPending} onClick={() => edit.mutate({ programId: name })}>
            Edit
          </Button>
          <Button autoFocus variant="primary" icon={Play} onClick={() => leaveFor(() => opener.openForm({ name }))}>
            Use
          </Button>
        </>
      )}
    </>
  );
}
