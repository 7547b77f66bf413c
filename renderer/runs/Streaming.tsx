import type { ReactNode } from 'react';
import { useStreamed } from '../api/live';
import { Markdown } from '../ui/Markdown';
import { Reasoning } from '../ui/Reasoning';
import { Spinner } from '../ui/States';
import { Duration } from '../ui/Time';
import { useRecentSteps } from './recent-steps';
import { UnlessWaiting } from './UnlessWaiting';

/** What a model is writing right now, and for how long, for a run or for the children that it waits for. */
export function Streaming({ runId }: { runId: string }): ReactNode {
  const { text, reasoning } = useStreamed(runId) ?? {};
  const running = useRecentSteps(runId).filter(({ status }) => status === 'running');
  const request = running.find(({ tool }) => tool === 'model_request');
  return (
    <>
      {request && (
        <p className="flex items-center gap-2 text-faint">
          <Spinner className="size-3.5" />
          <UnlessWaiting id={runId}>
            <span>
              {text ? 'The model is writing' : reasoning ? 'The model is thinking' : 'Waiting for the model'} ·{' '}
              <Duration from={request.startedAt} />
            </span>
          </UnlessWaiting>
        </p>
      )}
      {request && reasoning && <Reasoning text={reasoning} thinking={!text} />}
      {request && text && (
        // Reversed, so that a long reply overflows at the top and its latest words stay in view.
        <section aria-label="Reply so far" className="flex max-h-64 flex-col-reverse overflow-hidden border-l-2 pl-3">
          <Markdown text={text} className="text-muted" />
        </section>
      )}
      {running.map(({ childRunId }) => childRunId && <Streaming key={childRunId} runId={childRunId} />)}
    </>
  );
}
