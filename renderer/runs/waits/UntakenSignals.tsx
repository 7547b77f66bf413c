import type { ReactNode } from 'react';
import type { SignalAddress } from '#shared/contract/runs';
import { Notice } from '../../ui/Notice';
import { signalName } from './signal-name';

export function UntakenSignals({ signals, hasEnded }: { signals: SignalAddress[]; hasEnded: boolean }): ReactNode {
  const counted = [...Map.groupBy(signals, signalName)].map(([name, { length }]) =>
    length > 1 ? `${name} × ${length}` : name,
  );
  return (
    <Notice title={hasEnded ? 'Signals that no step took' : 'Signals that no step has taken yet'}>
      {counted.join(', ')}
    </Notice>
  );
}
