import { SearchX, Star } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useDeferredValue, useMemo } from 'react';
import { isInSource, type ProgramSummary } from '#shared/contract/catalog';
import { opener } from '../chat/chats';
import { Badge } from '../ui/Badge';
import { Button } from '../ui/Button';
import { SearchInput } from '../ui/Input';
import { isComposing, positionAfter } from '../ui/keyboard';
import { EmptyState } from '../ui/States';
import { VirtualList } from '../ui/VirtualList';
import { navigate } from '../window/navigation';
import { useIsFavorite } from './catalog';
import { clearFilters, FilterBar, useFilters } from './Filters';
import { ObstacleBadge } from './ObstacleBadge';
import { ProgramIcon } from './ProgramIcon';
import { ProgramPane } from './ProgramPane';
import { searchPrograms } from './search';
import { TwinPath } from './TwinPath';

const LIST_ID = 'program-list';

function useMatching(programs: ProgramSummary[]): ProgramSummary[] {
  const { query, favorites, unstarred, tag, format, source } = useFilters();
  const isFavorite = useIsFavorite();
  return useMemo(() => searchPrograms(programs, query), [programs, query]).filter(
    (program) =>
      (!favorites || isFavorite(program) || unstarred?.includes(program.reference)) &&
      (!tag || program.tags.includes(tag)) &&
      (!format || program.format === format) &&
      (!source || isInSource(program, source)),
  );
}

/** The searchable list, beside the pane of the selected program. */
export function Browser({ programs, selectedId }: { programs: ProgramSummary[]; selectedId?: string }): ReactNode {
  const query = useFilters((filters) => filters.query);
  const matching = useMatching(programs);
  const position = Math.max(
    0,
    matching.findIndex(({ id }) => id === selectedId),
  );
  const selected = matching[position];
  // The list answers a key at once, and the heavier pane follows.
  const shown = useDeferredValue(selected);
  const activeRow = selected && `${LIST_ID}-${position}`;

  function handleKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const moved = positionAfter(event.key, position, matching.length);
    if (moved !== undefined) navigate({ page: 'programs', id: matching[moved]?.id });
    else if (event.key === 'Enter' && selected?.usable) void opener.openForm({ name: selected.reference });
    else if (event.key === 'Escape') clearFilters();
    else return;
    event.preventDefault();
  }

  return (
    <div className="flex min-h-0 flex-1">
      <div className="flex w-[34%] min-w-62 max-w-96 shrink-0 flex-col border-r">
        <div className="space-y-1.5 border-b p-2.5 pb-1.5">
          <SearchInput
            autoFocus
            label="Search programs"
            aria-controls={selected && LIST_ID}
            aria-activedescendant={activeRow}
            value={query}
            onChange={(event) => {
              useFilters.setState({ query: event.target.value });
              navigate({ page: 'programs' });
            }}
            onKeyDown={handleKey}
          />
          <FilterBar programs={programs} />
        </div>
        {selected && (
          <VirtualList
            id={LIST_ID}
            role="listbox"
            aria-label="Programs"
            aria-activedescendant={activeRow}
            tabIndex={0}
            className="flex-1 -outline-offset-2"
            items={matching}
            rowHeight={52}
            reveal={position}
            onKeyDown={handleKey}
          >
            {(program, index) => (
              <Row program={program} position={index} count={matching.length} selected={index === position} />
            )}
          </VirtualList>
        )}
      </div>
      {selected ? (
        shown && <ProgramPane key={shown.id} program={shown} />
      ) : (
        <EmptyState
          icon={SearchX}
          title="No program matches"
          action={<Button onClick={clearFilters}>Clear search and filters</Button>}
        />
      )}
    </div>
  );
}

type RowProps = { program: ProgramSummary; position: number; count: number; selected: boolean };

function Row({ program, position, count, selected }: RowProps): ReactNode {
  const isFavorite = useIsFavorite();
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list holds the focus and the keys
    <div
      id={`${LIST_ID}-${position}`}
      role="option"
      aria-selected={selected}
      aria-posinset={position + 1}
      aria-setsize={count}
      className="flex h-12.75 select-none items-center gap-2.5 rounded-md px-2 hover:bg-hover aria-selected:bg-active"
      onClick={() => navigate({ page: 'programs', id: program.id })}
      onDoubleClick={() => program.usable && opener.openForm({ name: program.reference })}
    >
      <ProgramIcon name={program.name} usable={program.usable} />
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-1.5">
          <span className="truncate font-medium">{program.name}</span>
          {isFavorite(program) && <Star role="img" aria-label="Favorite" className="size-3 fill-current text-faint" />}
          <span className="flex-1" />
          {program.reference !== program.name && <Badge>Starter</Badge>}
          <ObstacleBadge program={program} />
        </div>
        {program.path ? (
          <TwinPath path={program.path} />
        ) : (
          <p dir="auto" className="truncate text-left text-faint text-xs">
            {program.summary || program.obstacle?.message}
          </p>
        )}
      </div>
    </div>
  );
}
