import { Gauge } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Consent } from '#shared/contract/runs';
import { formatDollars } from '#shared/format-cost';
import { callsOf, type WaitGroup } from '#shared/wait-groups';
import { useAction } from '../../api/action';
import { api } from '../../api/client';
import { formatCost } from '../../ui/format';
import { Choice, Choices } from './Choices';
import { Frame } from './Frame';

type CapCardProps = { waits: WaitGroup; cap: NonNullable<Consent['cap']>; from?: string };

export function CapCard({ waits, cap: { program, capUsd, spentUsd }, from }: CapCardProps): ReactNode {
  const { mutate, isPending } = useAction(api.runs.consent.mutationOptions());
  return (
    <Frame icon={Gauge} title="It has reached its spending cap" from={from}>
      <p className="text-muted wrap-anywhere">
        This run has spent <span className="font-medium text-fg tabular-nums">{formatCost(spentUsd)}</span>. The cap of{' '}
        {program} is {formatDollars(capUsd)} a run.
      </p>
      <Choices>
        <Choice variant="primary" disabled={isPending} onClick={() => mutate({ ...callsOf(waits), decision: 'once' })}>
          Allow {formatDollars(capUsd)} more
        </Choice>
        <Choice disabled={isPending} onClick={() => mutate({ ...callsOf(waits), decision: 'deny' })}>
          Deny
        </Choice>
      </Choices>
    </Frame>
  );
}
