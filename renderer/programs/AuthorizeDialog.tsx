import { FolderSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProgramSummary } from '#shared/contract/catalog';
import type { Source } from '#shared/contract/sources';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { AbilityBadges } from '../ui/Abilities';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';
import { Checkbox } from '../ui/Input';
import { EmptyState } from '../ui/States';
import { VirtualList } from '../ui/VirtualList';
import { catalog, needsAuthorizing, usePrograms } from './catalog';
import { showProgram } from './Filters';
import { ObstacleBadge } from './ObstacleBadge';

export function AuthorizeDialog({ source, onClose }: { source: Source; onClose(): void }): ReactNode {
  const programs = usePrograms().filter((program) => program.source.id === source.id);
  const offered = programs.filter(needsAuthorizing).map(({ id }) => id);
  // A program that was revoked, asks for more, or appears while this is open is only ever ticked by the user.
  const [ticked, setTicked] = useState(
    () => new Set(programs.filter(({ obstacle }) => obstacle?.code === 'unauthorized').map(({ id }) => id)),
  );
  const programIds = offered.filter((id) => ticked.has(id));
  const authorize = useAction(
    api.sources.authorize.mutationOptions({ onSuccess: showAuthorized, meta: { inline: true } }),
  );
  async function showAuthorized(): Promise<void> {
    await catalog.reload();
    onClose();
    showProgram(programIds[0]);
  }
  const toggle = (id: string): void =>
    setTicked(new Set(ticked.has(id) ? programIds.filter((other) => other !== id) : [...programIds, id]));

  const footer =
    offered.length === 0 ? (
      <Button onClick={onClose}>Done</Button>
    ) : (
      <>
        <Checkbox
          className="mr-auto text-muted"
          checked={programIds.length === offered.length}
          onChange={(event) => setTicked(new Set(event.target.checked ? offered : []))}
        >
          Select all
        </Checkbox>
        <Button onClick={onClose}>Not now</Button>
        <Button
          variant="primary"
          disabled={programIds.length === 0}
          busy={authorize.isPending}
          onClick={() => authorize.mutate({ programIds })}
        >
          Authorize {formatCount(programIds.length, 'program')}
        </Button>
      </>
    );
  return (
    <Dialog
      wide
      title={`Programs in ${source.label}`}
      description="Authorize the ones that you trust. Each can do only what is listed beside it."
      error={authorize.error}
      footer={footer}
      onClose={onClose}
    >
      {programs.length === 0 ? (
        <EmptyState icon={FolderSearch} title="No programs here yet">
          The folder is bound and watched, so a program that you add will appear.
        </EmptyState>
      ) : (
        <VirtualList className="max-h-96 rounded-lg border" items={programs} rowHeight={48}>
          {(program) => (
            <Choice program={program} ticked={ticked.has(program.id)} onToggle={() => toggle(program.id)} />
          )}
        </VirtualList>
      )}
    </Dialog>
  );
}

function Choice({
  program,
  ticked,
  onToggle,
}: {
  program: ProgramSummary;
  ticked: boolean;
  onToggle(): void;
}): ReactNode {
  const offered = needsAuthorizing(program);
  return (
    <Checkbox
      className="gap-2.5! rounded-md px-2 py-1.25 has-enabled:hover:bg-hover"
      disabled={!offered}
      checked={offered ? ticked : program.usable}
      onChange={onToggle}
    >
      <span className="min-w-0 flex-1">
        <span className="flex items-center gap-1">
          <span className="flex-1 truncate font-medium">{program.name}</span>
          {program.usable && <Badge tone="success">Authorized</Badge>}
          {program.obstacle?.code !== 'unauthorized' && <ObstacleBadge program={program} />}
          <AbilityBadges abilities={program.abilities} />
          {offered && program.abilities.length === 0 && <span className="text-faint text-xs">Needs no access</span>}
        </span>
        <span className="block truncate text-faint text-xs">{program.summary || program.obstacle?.message}</span>
      </span>
    </Checkbox>
  );
}
