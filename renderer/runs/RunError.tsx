import type { ReactNode } from 'react';
import type { FailureRecord } from '#shared/failure';
import { Button } from '../ui/Button';
import { ErrorNotice } from '../ui/Notice';
import { type Action, SET_UP_SEARCH } from '../window/actions';

const REMEDIES: Record<string, Action> = { no_search_provider: SET_UP_SEARCH };

/** The failure of a run or a step, with the way to the setting that mends it. */
export function RunError({ error }: { error?: FailureRecord }): ReactNode {
  const remedy = error && Object.hasOwn(REMEDIES, error.code) ? REMEDIES[error.code] : undefined;
  const action = remedy && (
    <Button size="sm" onClick={remedy.run}>
      {remedy.label}
    </Button>
  );
  return <ErrorNotice error={error} action={action} />;
}
