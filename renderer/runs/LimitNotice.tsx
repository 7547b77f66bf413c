import { useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Run } from '#shared/contract/runs';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';
import { navigate } from '../window/navigation';

type LimitNoticeProps = { run: Run; stop: NonNullable<Run['stoppedAtLimit']> };

/** What can be done for a run that failed at the spending limit. On Temporal that limit is the worker's. */
export function LimitNotice({ run: { id, remote }, stop: { step, resumable } }: LimitNoticeProps): ReactNode {
  const resume = useAction(api.runs.resume.mutationOptions());
  const settings = useQuery(api.models.settings.queryOptions()).data;
  const isReached = !remote && settings && settings.spentThisMonthUsd >= (settings.monthlyLimitUsd ?? Infinity);
  const actions = (isReached || resumable) && (
    <>
      {isReached && (
        <Button size="sm" variant="primary" onClick={() => navigate({ page: 'settings', section: 'models' })}>
          Change the limit
        </Button>
      )}
      {resumable && (
        <Button
          size="sm"
          variant={isReached ? 'secondary' : 'primary'}
          icon={Play}
          busy={resume.isPending}
          onClick={() => resume.mutate({ id })}
        >
          Go on from there
        </Button>
      )}
    </>
  );
  const when = remote ? "Once the worker's limit allows it" : isReached ? 'Once the limit is raised' : 'Now';
  return (
    <Notice tone="warning" title={`The spending limit stopped it at step ${step}`} action={actions}>
      {resumable
        ? `${when} it can go on from there. Nothing that it has done is repeated.`
        : `It undid or changed things afterwards, so it cannot go on from there. ${when} it can be run again.`}
    </Notice>
  );
}
