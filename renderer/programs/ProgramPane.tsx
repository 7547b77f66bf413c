import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { BadgeCheck, Ellipsis, GitCommitHorizontal, Pencil, Play, ShieldOff, Star, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProgramSummary } from '#shared/contract/catalog';
import { useAction } from '../api/action';
import { api, client } from '../api/client';
import { opener } from '../chat/chats';
import { Badge } from '../ui/Badge';
import { Button, IconButton } from '../ui/Button';
import { shortHash } from '../ui/format';
import { Menu, MenuItem } from '../ui/Menu';
import { Notice } from '../ui/Notice';
import { Loaded } from '../ui/States';
import { toast } from '../ui/toast-store';
import { navigate } from '../window/navigation';
import { showOverlay } from '../window/overlay';
import { catalog, isRevocable, needsAuthorizing, useFormatLabel, useIsFavorite } from './catalog';
import { DetailTabs } from './DetailTabs';
import { ProgramIcon } from './ProgramIcon';

export function ProgramPane({ program }: { program: ProgramSummary }): ReactNode {
  const { id, name, summary, usable } = program;
  const detail = useQuery(api.catalog.show.queryOptions({ input: { id } }));
  const favorite = useIsFavorite()(program);
  const revoke = useAction(api.sources.revoke.mutationOptions({ onSuccess: catalog.reload }));
  const edit = useAction({
    mutationFn: async () => (await client.catalog.show({ id })).workingCopy ?? client.authoring.copy({ programId: id }),
    onSuccess: ({ path }) => navigate({ page: 'authoring', path }),
  });
  return (
    <section aria-label={name} className="@container flex min-w-0 flex-1 flex-col">
      <div className="space-y-3 px-5 pt-5 pb-2">
        <div className="flex items-center gap-1.5">
          <span className="mr-1.5 @max-md:hidden">
            <ProgramIcon size="lg" name={name} usable={usable} />
          </span>
          <div className="min-w-0 flex-1">
            <h2 className="truncate font-semibold text-lg tracking-tight" title={name}>
              {name}
            </h2>
            <Origin program={program} version={detail.data?.description?.version} />
          </div>
          <IconButton
            icon={Star}
            label="Favorite"
            aria-pressed={favorite}
            className={clsx(favorite && 'text-accent-fg! *:fill-current')}
            onClick={() => catalog.setFavorite(name, !favorite).catch(toast.error)}
          />
          <Menu trigger={<Button variant="ghost" icon={Ellipsis} aria-label="More actions" />}>
            <MenuItem icon={Pencil} onSelect={() => edit.mutate()}>
              {detail.data?.workingCopy ? 'Edit' : 'Edit a copy'}
            </MenuItem>
            <MenuItem icon={Zap} disabled={!usable} onSelect={() => navigate({ page: 'triggers', program: name })}>
              Add a trigger
            </MenuItem>
            {isRevocable(program) && (
              <MenuItem icon={ShieldOff} danger onSelect={() => revoke.mutate({ programIds: [id] })}>
                Revoke authorization
              </MenuItem>
            )}
          </Menu>
          <Button variant="primary" icon={Play} disabled={!usable} onClick={() => opener.openForm({ name })}>
            Use
          </Button>
        </div>
        {summary && (
          <p dir="auto" className="line-clamp-3 text-left text-muted wrap-anywhere">
            {summary}
          </p>
        )}
        <Labels program={program} />
        <ObstacleNotice
          program={program}
          onEdit={() => edit.mutate()}
          onRevoke={() => revoke.mutate({ programIds: [id] })}
        />
        {program.revision && detail.data?.workingCopy?.differs && (
          <Notice
            title="The working copy differs"
            action={
              <Button size="sm" onClick={() => opener.openForm({ name, workingCopy: true })}>
                Use working copy
              </Button>
            }
          >
            Use runs the published revision, without these changes.
          </Notice>
        )}
      </div>
      <Loaded query={detail}>{(loaded) => <DetailTabs program={loaded} />}</Loaded>
    </section>
  );
}

function Origin({ program, version }: { program: ProgramSummary; version?: string }): ReactNode {
  const format = useFormatLabel()(program.format);
  return (
    <p className="truncate text-faint text-xs">{[format, program.source.label, version].filter(Boolean).join(' · ')}</p>
  );
}

function Labels({ program: { tested, revision, tags } }: { program: ProgramSummary }): ReactNode {
  return (
    <div className="flex flex-wrap gap-1 empty:hidden">
      {tested && (
        <Badge tone="success" icon={BadgeCheck} title="These exact files passed their tests.">
          Tested
        </Badge>
      )}
      {revision && <Badge icon={GitCommitHorizontal}>Published {shortHash(revision)}</Badge>}
      {[...new Set(tags)].map((tag) => (
        <Badge key={tag}>{tag}</Badge>
      ))}
    </div>
  );
}

type ObstacleNoticeProps = { program: ProgramSummary; onEdit(): void; onRevoke(): void };

function ObstacleNotice({ program, onEdit, onRevoke }: ObstacleNoticeProps): ReactNode {
  const authorize = useAction(api.sources.authorize.mutationOptions({ onSuccess: catalog.reload }));
  const { obstacle } = program;
  if (!obstacle) return null;
  const trust = {
    children: 'Authorize',
    busy: authorize.isPending,
    onClick: () => authorize.mutate({ programIds: [program.id] }),
  };
  const sources = { children: 'Sources', onClick: () => showOverlay('sources') };
  const remedies = {
    unauthorized: trust,
    revoked: trust,
    widened: trust,
    invalid: { children: 'Edit', onClick: onEdit },
    ambiguous: isRevocable(program) ? { children: 'Revoke this one', onClick: onRevoke } : sources,
    missing_source: { ...sources, children: 'Locate…' },
    missing_dependency: sources,
  };
  // The host's words for these suit the command line; here the problems and abilities are listed just below.
  const title = obstacle.code === 'invalid' ? 'It has errors.' : obstacle.message;
  return (
    <Notice tone="warning" title={title} action={<Button size="sm" {...remedies[obstacle.code]} />}>
      {needsAuthorizing(program) ? 'Look over what it can do, then authorize it if you trust it.' : obstacle.remedy}
    </Notice>
  );
}
