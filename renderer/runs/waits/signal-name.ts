import type { SignalAddress } from '#shared/contract/runs';

export const signalName = ({ type, correlationKey }: SignalAddress): string =>
  correlationKey === undefined ? type : `${type} (${correlationKey})`;
