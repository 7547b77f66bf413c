import type { ReactNode } from 'react';
import type { Obstacle, ProgramSummary } from '#shared/contract/catalog';
import { Button } from '../ui/Button';
import { Notice } from '../ui/Notice';
import { showOverlay } from '../window/overlay';
import { useAuthorizing } from './authorize';
import { catalog, needsAuthorizing } from './catalog';
import { wouldTakeStarterName } from './names';
import { SetupNotice } from './SetupNotice';

type Props = { program: ProgramSummary; onEdit(): void; onRevoke(): void };

/** Revoking leads to Authorize, so the two stand at opposite ends at every width. */
export function ObstacleNotice({ program, onEdit, onRevoke }: Props): ReactNode {
  const { obstacle } = program;
  if (!obstacle) return null;
  if (needsAuthorizing(program)) return <AuthorizeNotice title={obstacle.message} program={program} />;
  if (obstacle.code === 'ambiguous') return <ClashNotice program={program} onRevoke={onRevoke} />;
  if (obstacle.code === 'needs_setup') return <SetupNotice obstacle={obstacle} />;
  const isInvalid = obstacle.code === 'invalid';
  const showSources = (): void => showOverlay('sources');
  const remedies: Partial<Record<Obstacle['code'], { children: string; onClick(): void }>> = {
    invalid: { children: 'Edit', onClick: onEdit },
    no_python: { children: 'Check again', onClick: () => void catalog.refresh() },
    missing_source: { children: 'Locate…', onClick: showSources },
  };
  const remedy = remedies[obstacle.code] ?? { children: 'Sources', onClick: showSources };
  // The host's words for errors suit the command line; here the problems are listed just below.
  return (
    <Notice
      tone="warning"
      title={isInvalid ? 'It has errors.' : obstacle.message}
      action={<Button size="sm" {...remedy} />}
    >
      {obstacle.remedy}
    </Notice>
  );
}

type AuthorizeProps = { title: string; program: ProgramSummary; children?: ReactNode };

/** `children` say what it can do, where nothing else on the screen does. */
export function AuthorizeNotice({ title, program, children }: AuthorizeProps): ReactNode {
  const authorizing = useAuthorizing();
  const twin = program.rivals?.find(({ starter }) => !starter);
  return (
    <Notice tone="warning" title={title}>
      <p>
        Look over what it can do, then authorize it if you trust it.
        {wouldTakeStarterName(program) && ' It would take the name of a starter.'}
        {twin && ` Its name is in use by ${twin.path}. With both authorized, neither can be used.`}
      </p>
      {children}
      <Button
        grants
        size="sm"
        className="mt-2 text-fg"
        busy={authorizing.isPending}
        onClick={() => authorizing.start([program])}
      >
        Authorize
      </Button>
      {authorizing.prompt}
    </Notice>
  );
}

function ClashNotice({ program, onRevoke }: Omit<Props, 'onEdit'>): ReactNode {
  const twins = program.rivals?.filter(({ starter }) => !starter) ?? [];
  return (
    <Notice tone="warning" title="Another authorized program has this name.">
      {twins.map(({ id, path }) => (
        <p key={id} className="my-1 font-mono text-xs">
          {path}
        </p>
      ))}
      <div className="flex items-end justify-between gap-2.5">
        <p>Rename or revoke all but one.</p>
        <Button size="sm" className="text-fg" onClick={onRevoke}>
          Revoke this one
        </Button>
      </div>
    </Notice>
  );
}
