import type { ReactNode } from 'react';
import type { Run } from '#shared/contract/runs';
import { formatDateTime, formatUsage, shortHash } from '../ui/format';
import { Section } from '../ui/Page';
import { Duration } from '../ui/Time';
import { Facts, Mono } from './Facts';
import { RunState } from './RunState';
import { Value, ValueActions } from './Value';

export function RunOverview({ run }: { run: Run }): ReactNode {
  const facts = {
    Started: formatDateTime(run.createdAt),
    Duration: <Duration from={run.createdAt} to={run.finishedAt} />,
    Usage: run.usage && formatUsage(run.usage),
    'Working folder': <Mono>{run.workdir}</Mono>,
    [run.revision ? 'Revision' : 'Content digest']: <Mono>{shortHash(run.revision ?? run.digest)}</Mono>,
    'Run ID': <Mono>{run.id}</Mono>,
  };
  return (
    <div className="max-w-3xl space-y-6 p-5">
      <RunState run={run} />
      <Section title="Input" action={<ValueActions value={run.input} name="input" />}>
        <Value value={run.input} />
      </Section>
      {run.plan !== undefined && (
        <Section title="Plan">
          <Value value={run.plan} />
        </Section>
      )}
      <Section title="Details">
        <Facts facts={facts} />
      </Section>
    </div>
  );
}
