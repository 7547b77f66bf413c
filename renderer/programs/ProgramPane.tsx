import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import {
  Archive,
  BadgeCheck,
  Columns3,
  Ellipsis,
  GitCommitHorizontal,
  Pencil,
  Play,
  ShieldOff,
  Star,
  Zap,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { gainOf, isUsableOnceSetUp, type ProgramSummary } from '#shared/contract/catalog';
import { useAction } from '../api/action';
import { api, client } from '../api/client';
import { opener } from '../chat/chats';
import { setUpComparison } from '../compare/places';
import { Badge } from '../ui/Badge';
import { Button, IconButton } from '../ui/Button';
import { shortHash } from '../ui/format';
import { Menu, MenuItem } from '../ui/Menu';
import { Loaded } from '../ui/States';
import { toast } from '../ui/toast-store';
import { navigate } from '../window/navigation';
import { catalog, isRevocable, useFormatLabel, useIsFavorite } from './catalog';
import { DetailTabs } from './DetailTabs';
import { DriftNotice } from './DriftNotice';
import { keepListed } from './Filters';
import { FormatIcon } from './FormatIcon';
import { ObstacleNotice } from './ObstacleNotice';
import { ProgramIcon } from './ProgramIcon';
import { StarterNameNotice } from './StarterNameNotice';
import { TwinPath } from './TwinPath';
import { UnpublishDialog } from './UnpublishDialog';
import { WorkingCopyNotice } from './WorkingCopyNotice';

export function ProgramPane({ program }: { program: ProgramSummary }): ReactNode {
  const { id, name, reference, summary, usable } = program;
  const detail = useQuery(api.catalog.show.queryOptions({ input: { id } }));
  const workingCopy = detail.data?.workingCopy;
  const hasGained = gainOf(workingCopy ?? {}) !== undefined;
  const [unpublishing, setUnpublishing] = useState(false);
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
          <FavoriteButton program={program} />
          <Menu trigger={<Button variant="ghost" icon={Ellipsis} aria-label="More actions" />}>
            <MenuItem icon={Pencil} onSelect={() => edit.mutate()}>
              {workingCopy ? 'Edit' : 'Edit a copy'}
            </MenuItem>
            <MenuItem icon={Zap} disabled={!usable} onSelect={() => navigate({ page: 'triggers', program: reference })}>
              Add a trigger
            </MenuItem>
            <MenuItem
              icon={Columns3}
              disabled={!isUsableOnceSetUp(program)}
              onSelect={() => setUpComparison({ program: reference })}
            >
              Compare…
            </MenuItem>
            {isRevocable(program) && (
              <MenuItem icon={ShieldOff} danger onSelect={() => revoke.mutate({ programIds: [id] })}>
                Revoke authorization
              </MenuItem>
            )}
            {program.revision && (
              <MenuItem icon={Archive} danger onSelect={() => setUnpublishing(true)}>
                Unpublish…
              </MenuItem>
            )}
          </Menu>
          <Button variant="primary" icon={Play} disabled={!usable} onClick={() => opener.openForm({ name: reference })}>
            Use
          </Button>
        </div>
        {program.path && <TwinPath path={program.path} />}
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
        <StarterNameNotice program={program} />
        {hasGained && <WorkingCopyNotice name={name} />}
        {isUsableOnceSetUp(program) && workingCopy?.differs && !hasGained && (
          <DriftNotice name={name} path={workingCopy.path} />
        )}
      </div>
      <Loaded query={detail}>{(loaded) => <DetailTabs program={loaded} />}</Loaded>
      {unpublishing && <UnpublishDialog name={name} onClose={() => setUnpublishing(false)} />}
    </section>
  );
}

function FavoriteButton({ program }: { program: ProgramSummary }): ReactNode {
  const favorite = useIsFavorite()(program);
  function toggle(): void {
    keepListed(program.reference);
    catalog.setFavorite(program.reference, !favorite).catch(toast.error);
  }
  return (
    <IconButton
      icon={Star}
      label="Favorite"
      aria-pressed={favorite}
      className={clsx(favorite && 'text-accent-fg! *:fill-current')}
      onClick={toggle}
    />
  );
}

function Origin({ program, version }: { program: ProgramSummary; version?: string }): ReactNode {
  const format = useFormatLabel()(program.format);
  return (
    <p className="flex items-center gap-1 text-faint text-xs">
      <FormatIcon format={program.format} className="size-3" />
      <span className="truncate">{[format, program.source.label, version].filter(Boolean).join(' · ')}</span>
    </p>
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
