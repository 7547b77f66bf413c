import { useQuery } from '@tanstack/react-query';
import { Sparkles } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { isGone } from '../../api/failure';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { ErrorNotice } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { AgentSteps } from './AgentSteps';
import { DraftReview, useReview } from './DraftReview';
import { useWrittenFormats } from './formats';
import { RequestForm } from './RequestForm';
import { RunFooter } from './RunFooter';
import { useWork } from './work';

/** Has the author agent write a program, or with `revise`, change the published one of that name. */
export function DescribeDialog({ revise, onClose }: { revise?: string; onClose(): void }): ReactNode {
  const form = useId();
  const { work, update, forget } = useWork(revise);
  const { task, workdir, runId } = work;
  const formats = useWrittenFormats();
  const format = work.format ?? formats[0]?.id;
  const isReady = task.trim() !== '' && formats.length > 0;
  const following = useQuery(api.runs.show.queryOptions({ input: { id: runId ?? '' }, enabled: runId !== null }));
  const run = runId === null ? undefined : following.data;
  const review = useReview(run);
  const start = useAction(
    api.author.start.mutationOptions({ onSuccess: ({ id }) => update({ runId: id }), meta: { inline: true } }),
  );
  const title = revise ? `Revise ${revise}` : 'Describe a program';

  function close(): void {
    if (run?.status === 'completed') forget();
    onClose();
  }

  function submit(): void {
    if (start.isPending || !isReady) return;
    const terms = { task, workdir: workdir.trim() || undefined, review: true };
    start.mutate(revise ? { action: 'revise', program: revise, ...terms } : { action: 'create', format, ...terms });
  }

  // A run that has been deleted cannot be followed, and its request is shown again.
  if (runId !== null && !isGone(following.error)) {
    const footer = run && (
      <RunFooter run={run} review={review?.data} onBack={() => update({ runId: null })} onClose={close} />
    );
    const waiting = review?.data && `This draft of ${review.data.name} is not published yet.`;
    return (
      <Dialog wide title={title} description={waiting} onClose={close} footer={footer}>
        {review ? (
          <Loaded query={review}>{(draft) => <DraftReview review={draft} />}</Loaded>
        ) : (
          <Loaded query={following}>{(shown) => <AgentSteps run={shown} task={task} onLeave={close} />}</Loaded>
        )}
      </Dialog>
    );
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button type="submit" form={form} variant="primary" icon={Sparkles} busy={start.isPending} disabled={!isReady}>
        {revise ? 'Revise' : 'Write'}
      </Button>
    </>
  );
  const description = 'A model writes it and runs its tests. You see the code, and decide whether to publish it.';
  return (
    <Dialog wide title={title} description={description} onClose={close} footer={footer}>
      <RequestForm
        id={form}
        revising={revise !== undefined}
        work={{ ...work, format }}
        onChange={update}
        onSubmit={submit}
      />
      <ErrorNotice error={start.error} className="mt-4" />
    </Dialog>
  );
}
