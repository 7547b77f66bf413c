import { FolderSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isInSource, isUsableOnceSetUp, type ProgramSummary } from '#shared/contract/catalog';
import type { Source } from '#shared/contract/sources';
import { accessIn } from '#shared/needs';
import { AbilityBadges } from '../ui/Abilities';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';
import { Checkbox } from '../ui/Input';
import { EmptyState } from '../ui/States';
import { VirtualList } from '../ui/VirtualList';
import { ConnectionLine, PackageLine } from './Access';
import { useAuthorizing } from './authorize';
import { needsAuthorizing, usePrograms } from './catalog';
import { showProgram } from './Filters';
import { wouldTakeStarterName } from './names';
import { ObstacleBadge } from './ObstacleBadge';
import { TwinPath } from './TwinPath';

/** A tick is for a program as it was shown, and is gone when its name or its access changes. */
const tickOf = (program: ProgramSummary): string => JSON.stringify([program.id, program.name, accessIn(program)]);

const heightOf = ({ connections = [], packages = [] }: ProgramSummary): number =>
  48 + 20 * (connections.length + packages.length);

/** Nothing is ticked in advance: trust is given only on purpose. */
export function AuthorizeDialog({ source, onClose }: { source: Source; onClose(): void }): ReactNode {
  const programs = usePrograms().filter((program) => isInSource(program, source.id));
  const offered = programs.filter(needsAuthorizing);
  const [ticks, setTicks] = useState(new Set<string>());
  const isTicked = (program: ProgramSummary): boolean => ticks.has(tickOf(program));
  const chosen = offered.filter(isTicked);
  const choose = (some: ProgramSummary[]): void => setTicks(new Set(some.map(tickOf)));
  const toggle = (program: ProgramSummary): void =>
    choose(isTicked(program) ? chosen.filter(({ id }) => id !== program.id) : [...chosen, program]);
  const [first] = chosen;
  const authorizing = useAuthorizing({
    inline: true,
    onDone() {
      onClose();
      showProgram(first?.id);
    },
  });

  const footer =
    offered.length === 0 ? (
      <Button onClick={onClose}>Done</Button>
    ) : (
      <>
        <Checkbox
          className="mr-auto text-muted"
          checked={chosen.length === offered.length}
          onChange={(event) => choose(event.target.checked ? offered : [])}
        >
          Select all
        </Checkbox>
        <Button onClick={onClose}>Not now</Button>
        <Button
          grants
          variant="primary"
          disabled={chosen.length === 0}
          busy={authorizing.isPending}
          onClick={() => authorizing.start(chosen)}
        >
          Authorize {chosen.length > 0 && formatCount(chosen.length, 'program')}
        </Button>
      </>
    );
  return (
    <Dialog
      wide
      title={`Programs in ${source.label}`}
      description="Tick the ones that you trust. Each can do only what is listed beside it."
      error={authorizing.error}
      footer={footer}
      onClose={onClose}
    >
      {programs.length === 0 ? (
        <EmptyState icon={FolderSearch} title="No programs here yet">
          {source.url
            ? 'When the repository has some, check for updates.'
            : 'The folder is bound and watched, so a program that you add will appear.'}
        </EmptyState>
      ) : (
        // Its least height keeps Authorize below Bind and Clone, which open this.
        <VirtualList className="max-h-96 min-h-40 rounded-lg border" items={programs} rowHeight={heightOf}>
          {(program) => <Choice program={program} ticked={isTicked(program)} onToggle={() => toggle(program)} />}
        </VirtualList>
      )}
      {authorizing.prompt}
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
      checked={offered ? ticked : isUsableOnceSetUp(program)}
      onChange={onToggle}
    >
      <span className="min-w-0 flex-1">
        <span className="flex items-center gap-1">
          <span className="flex-1 truncate font-medium">{program.name}</span>
          {isUsableOnceSetUp(program) && <Badge tone="success">Authorized</Badge>}
          {program.obstacle?.code !== 'unauthorized' && <ObstacleBadge program={program} />}
          {offered && program.rivals && program.obstacle?.code !== 'widened' && (
            <Badge tone="warning">{wouldTakeStarterName(program) ? 'A starter’s name' : 'Name in use'}</Badge>
          )}
          <AbilityBadges abilities={program.abilities} />
          {offered && program.abilities.length === 0 && <span className="text-faint text-xs">Needs no access</span>}
        </span>
        {program.path ? (
          <TwinPath path={program.path} />
        ) : (
          <span className="block truncate text-faint text-xs">{program.summary || program.obstacle?.message}</span>
        )}
        {program.connections?.map((name) => (
          <ConnectionLine key={name} name={name} />
        ))}
        {program.packages?.map((name) => (
          <PackageLine key={name} name={name} />
        ))}
      </span>
    </Checkbox>
  );
}
