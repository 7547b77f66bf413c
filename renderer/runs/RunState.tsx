import type { ReactNode } from 'react';
import type { Run } from '#shared/contract/runs';
import { useStreamingText } from '../api/live';
import { Markdown } from '../ui/Markdown';
import { ErrorNotice } from '../ui/Notice';
import { Section } from '../ui/Page';
import { Artifacts } from './Artifacts';
import { InterruptedNotice } from './RunControls';
import { Value, ValueActions } from './Value';
import { WaitCard, waitKey } from './waits/WaitCard';

/** Where a run stands: what it waits for, or how it ended. Each part is a block for its parent to space. */
export function RunState({ run }: { run: Run }): ReactNode {
  const streaming = useStreamingText(run.id);
  return (
    <>
      <InterruptedNotice run={run} />
      {run.waits.map((wait) => (
        <WaitCard key={waitKey(wait)} wait={wait} from={wait.runId === run.id ? undefined : wait.program} />
      ))}
      {run.status === 'running' && streaming && <Markdown text={streaming} className="text-muted" />}
      {run.status !== 'cancelled' && <ErrorNotice error={run.error} />}
      {run.output !== undefined && (
        <Section title="Result" action={<ValueActions value={run.output} name={run.program} />}>
          <Value value={run.output} />
        </Section>
      )}
      {run.artifacts.length > 0 && (
        <Section title="Files">
          <Artifacts runId={run.id} artifacts={run.artifacts} />
        </Section>
      )}
    </>
  );
}
