import type { Wait } from '#shared/contract/runs';

/** The same wherever the card is shown, so that what is typed in Needs you is also on the run's page. */
export const draftKey = ({ runId, kind, key }: Wait): string => `run:${runId}:${kind}:${key}`;
