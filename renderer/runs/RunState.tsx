import type { ReactNode } from 'react';
import type { Run } from '#shared/contract/runs';
import { groupWaits } from '#shared/wait-groups';
import { NamedFiles } from '../ui/files/NamedFiles';
import { Notice } from '../ui/Notice';
import { ReuseSummary } from './continuing/Lineage';
import { LimitNotice } from './LimitNotice';
import { Result } from './Result';
import { InterruptedNotice } from './RunControls';
import { RunError } from './RunError';
import { OtherFiles, useRunFiles } from './RunFiles';
import { Streaming } from './Streaming';
import { CardStack } from './waits/Choices';
import { UntakenSignals } from './waits/UntakenSignals';
import { groupKey, WaitCard } from './waits/WaitCard';

type RunStateProps = {
  run: Run;
  /** What to do next, below the reason why it stopped. */
  offer?: ReactNode;
};

/** Where a run stands: what it waits for, or how it ended. Each part is a block for its parent to space. */
export function RunState({ run, offer }: RunStateProps): ReactNode {
  const files = useRunFiles(run);
  return (
    <NamedFiles sources={files}>
      <ReuseSummary run={run} />
      <InterruptedNotice run={run} />
      {run.status === 'queued' && !run.remote && (
        <Notice>This run is in the queue. It starts as soon as other runs leave room.</Notice>
      )}
      {run.remote?.notice && <Notice tone="warning">{run.remote.notice}</Notice>}
      {run.warnings && (
        <Notice tone="warning">
          {run.warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
      <CardStack
        cards={groupWaits(run.waits).map((waits) => (
          <WaitCard
            key={groupKey(waits)}
            waits={waits}
            from={waits[0].runId === run.id ? undefined : waits[0].program}
          />
        ))}
      />
      {run.untakenSignals && <UntakenSignals signals={run.untakenSignals} hasEnded={run.finishedAt !== undefined} />}
      {run.status === 'running' && <Streaming runId={run.id} />}
      {!['cancelled', 'interrupted', 'queued'].includes(run.status) && <RunError error={run.error} />}
      {run.stoppedAtLimit && <LimitNotice run={run} stop={run.stoppedAtLimit} />}
      {offer}
      {run.unmetGoals?.map(({ reason, open }, index) => (
        <Notice key={index} tone="warning" title="Goal not met">
          {reason}
          {open.length > 0 && <p>Still open: {open.join('; ')}</p>}
        </Notice>
      ))}
      <Result run={run} />
      <OtherFiles run={run} />
    </NamedFiles>
  );
}
