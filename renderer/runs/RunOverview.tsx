import type { ReactNode } from 'react';
import type { Run } from '#shared/contract/runs';
import { RunOutcomes } from '../outcomes/RunOutcomes';
import { TriggerLink } from '../triggers/TriggerLink';
import { formatDateTime, shortHash } from '../ui/format';
import { Section } from '../ui/Page';
import { Duration } from '../ui/Time';
import { ContinueOffer } from './continuing/ContinueOffer';
import { ContinuedAs } from './continuing/Lineage';
import { Facts, Mono, usageFacts } from './Facts';
import { ValueActions } from './RawValue';
import { RunState } from './RunState';
import { Value } from './Value';

export function RunOverview({ run }: { run: Run }): ReactNode {
  const facts = {
    Started: formatDateTime(run.createdAt),
    'Started by': run.trigger && <TriggerLink trigger={run.trigger} />,
    Duration: run.status !== 'queued' && <Duration from={run.createdAt} to={run.finishedAt} />,
    ...usageFacts(run.usage),
    'Working folder': run.trial ? 'A throwaway copy, since this is a trial' : <Mono>{run.workdir}</Mono>,
    [run.revision ? 'Revision' : 'Content digest']: <Mono>{shortHash(run.revision ?? run.digest)}</Mono>,
    Engine: run.remote && `Temporal at ${run.remote.address} · ${run.remote.taskQueue}`,
    'Run ID': <Mono>{run.id}</Mono>,
  };
  const next = (
    <>
      <ContinuedAs run={run} />
      <ContinueOffer run={run} />
    </>
  );
  return (
    <div className="max-w-3xl space-y-6 p-5">
      <RunState run={run} offer={next} />
      <Section title="Input" action={<ValueActions value={run.input} name="input" />}>
        <Value value={run.input} name="input" literal />
      </Section>
      {run.plan !== undefined && (
        <Section title="Plan" action={<span className="text-faint text-xs">Chosen by the program</span>}>
          <Value value={run.plan} literal />
        </Section>
      )}
      {run.finishedAt && (
        <Section title="Outcome">
          <RunOutcomes run={run} />
        </Section>
      )}
      <Section title="Details">
        <Facts facts={facts} />
      </Section>
    </div>
  );
}
