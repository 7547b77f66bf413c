import type { ReactNode } from 'react';
import type { ProgramSummary } from '#shared/contract/catalog';
import { isJsonObject } from '#shared/json';
import { failureOf } from '../../api/failure';
import { AccessList } from '../../programs/Access';
import { needsAuthorizing } from '../../programs/catalog';
import { AuthorizeNotice } from '../../programs/ObstacleNotice';
import { SetupNotice, setupObstacleOf } from '../../programs/SetupNotice';
import { Button } from '../../ui/Button';
import { ErrorNotice, Notice } from '../../ui/Notice';
import { navigate } from '../../window/navigation';

/** The run that has to end, or have an effect resolved, before any of its family is continued. */
export function runInTheWay(error: unknown): string | undefined {
  const { code, data } = failureOf(error);
  return code === 'not_continuable' && isJsonObject(data) && typeof data.runId === 'string' ? data.runId : undefined;
}

type RefusalProps = { title: string; error: unknown; entry?: ProgramSummary };

/** Why the current code cannot run as things stand, with the remedy. */
export function Refusal({ title, error, entry }: RefusalProps): ReactNode {
  const setup = setupObstacleOf(error);
  if (setup) return <SetupNotice obstacle={setup} />;
  const id = runInTheWay(error);
  if (id) {
    const action = (
      <Button size="sm" onClick={() => navigate({ page: 'run', id })}>
        Open that run
      </Button>
    );
    return (
      <Notice tone="warning" action={action}>
        {failureOf(error).message}
      </Notice>
    );
  }
  if (!entry?.obstacle || !needsAuthorizing(entry)) return <ErrorNotice title={title} error={error} />;
  return (
    <AuthorizeNotice title={entry.obstacle.message} program={entry}>
      <div className="mt-2">
        <AccessList access={entry} />
      </div>
    </AuthorizeNotice>
  );
}
