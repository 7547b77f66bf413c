import type { ReactNode } from 'react';
import { useStreamingText } from '../api/live';
import { Markdown } from '../ui/Markdown';
import { useRecentSteps } from './recent-steps';

/** What a model is writing right now, for a run or for the children that it waits for. */
export function Streaming({ runId }: { runId: string }): ReactNode {
  const text = useStreamingText(runId);
  const running = useRecentSteps(runId).filter(({ status }) => status === 'running');
  return (
    <>
      {text && running.some(({ tool }) => tool === 'model_request') && (
        // Reversed, so that a long reply overflows at the top and its latest words stay in view.
        <section aria-label="Reply so far" className="flex max-h-64 flex-col-reverse overflow-hidden border-l-2 pl-3">
          <Markdown text={text} className="text-muted" />
        </section>
      )}
      {running.map(({ childRunId }) => childRunId && <Streaming key={childRunId} runId={childRunId} />)}
    </>
  );
}
