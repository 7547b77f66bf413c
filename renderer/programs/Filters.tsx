import clsx from 'clsx';
import { ChevronDown, Star } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { create } from 'zustand';
import type { ProgramSummary } from '#shared/contract/catalog';
import { Button, IconButton } from '../ui/Button';
import { Menu, MenuCheckItem } from '../ui/Menu';
import { navigate } from '../window/navigation';
import { useFormatLabel } from './catalog';

/** A menu offers this many of the commonest values; search finds the others. */
const MOST_CHOICES = 40;

const ACTIVE = 'bg-accent/12 text-accent-fg!';

type Filters = {
  query: string;
  favorites?: boolean;
  /** These stay among the favorites until the filter is set anew, so that no other star moves under the pointer. */
  unstarred?: string[];
  tag?: string;
  format?: string;
  source?: string;
};

export const useFilters = create<Filters>(() => ({ query: '' }));

export function clearFilters(): void {
  useFilters.setState({ query: '' }, true);
}

export function keepListed(reference: string): void {
  useFilters.setState(({ unstarred = [] }) => ({ unstarred: [...unstarred, reference] }));
}

/** Goes to a program, which a filter left from before must not hide. */
export function showProgram(id?: string): void {
  clearFilters();
  navigate({ page: 'programs', id });
}

export function FilterBar({ programs }: { programs: ProgramSummary[] }): ReactNode {
  const { favorites } = useFilters();
  const formatLabel = useFormatLabel();
  const values = useMemo(
    () => ({
      tags: commonest(programs.flatMap(({ tags }) => tags)),
      formats: commonest(programs.map(({ format }) => format)),
      sources: new Map(programs.map(({ source }) => [source.id, source.label])),
    }),
    [programs],
  );
  return (
    <div className="flex flex-wrap gap-0.5">
      <IconButton
        size="sm"
        icon={Star}
        label="Only favorites"
        aria-pressed={!!favorites}
        className={clsx(favorites && [ACTIVE, '*:fill-current'])}
        onClick={() => useFilters.setState({ favorites: !favorites, unstarred: [] })}
      />
      <FilterMenu name="tag" label="Tag" values={values.tags} labelOf={(tag) => tag} />
      <FilterMenu name="format" label="Format" values={values.formats} labelOf={formatLabel} />
      <FilterMenu
        name="source"
        label="Source"
        values={[...values.sources.keys()]}
        labelOf={(id) => values.sources.get(id) ?? 'Unbound'}
      />
    </div>
  );
}

type FilterMenuProps = {
  name: 'tag' | 'format' | 'source';
  label: string;
  values: string[];
  labelOf(value: string): string;
};

function FilterMenu({ name, label, values, labelOf }: FilterMenuProps): ReactNode {
  const chosen = useFilters((filters) => filters[name]);
  const choose = (value?: string): void => useFilters.setState({ [name]: value });
  const trigger = (
    <Button
      size="sm"
      variant="ghost"
      aria-label={chosen && `${label}: ${labelOf(chosen)}`}
      className={clsx('pr-1.5', chosen && ACTIVE)}
    >
      <span className="max-w-28 truncate">{chosen ? labelOf(chosen) : label}</span>
      <ChevronDown className="size-3" />
    </Button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuCheckItem checked={!chosen} onSelect={() => choose()}>
        Any {name}
      </MenuCheckItem>
      {values.map((value) => (
        <MenuCheckItem key={value} checked={value === chosen} onSelect={() => choose(value)}>
          {labelOf(value)}
        </MenuCheckItem>
      ))}
    </Menu>
  );
}

function commonest(values: string[]): string[] {
  return [...Map.groupBy(values, (value) => value)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_CHOICES)
    .map(([value]) => value)
    .sort();
}
