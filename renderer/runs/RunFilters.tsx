import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { RunStatus } from '#shared/contract/runs';
import { spanOfDay } from '#shared/days';
import { Input, SearchInput, Select } from '../ui/Input';
import { type Route, replaceRoute, useRoute } from '../window/navigation';

/** The filters are the list's address. */
export type Filters = Extract<Route, { page: 'runs' }>;

const NONE: Filters = { page: 'runs' };

const STATUS_CHOICES: { id: string; label: string; statuses?: RunStatus[] }[] = [
  { id: '', label: 'Any status' },
  { id: 'in-progress', label: 'In progress', statuses: ['queued', 'running'] },
  { id: 'waiting', label: 'Waiting', statuses: ['waiting'] },
  { id: 'uncertain', label: 'Uncertain', statuses: ['uncertain'] },
  { id: 'interrupted', label: 'Interrupted', statuses: ['interrupted'] },
  { id: 'completed', label: 'Completed', statuses: ['completed'] },
  { id: 'failed', label: 'Failed', statuses: ['failed'] },
  { id: 'cancelled', label: 'Cancelled', statuses: ['cancelled'] },
];

export function useFilters(): Filters {
  const route = useRoute();
  return route.page === 'runs' ? route : NONE;
}

export const clearFilters = (): void => replaceRoute(NONE);

export const isFiltered = ({ search, status, from, to }: Filters): boolean => Boolean(search || status || from || to);

type Request = { search?: string; statuses?: RunStatus[]; since?: number; until?: number };

export const requestFor = ({ search, status, from = '', to = '' }: Filters): Request => ({
  search,
  statuses: STATUS_CHOICES.find(({ id }) => id === status)?.statuses,
  since: spanOfDay(from)?.since,
  until: spanOfDay(to)?.until,
});

/** The controls, for a parent that is a flex box. */
export function RunFilters({ filters }: { filters: Filters }): ReactNode {
  const bound = (name: Exclude<keyof Filters, 'page'>) => ({
    value: filters[name] ?? '',
    onChange: ({ target }: { target: { value: string } }) => replaceRoute({ ...filters, [name]: target.value }),
  });
  const day = (name: 'from' | 'to', label: string): ReactNode => (
    // biome-ignore lint/a11y/noLabelWithoutControl: Input is the control
    <label className="flex items-center gap-2 pl-1 text-faint text-xs">
      {label}
      <Input type="date" max="9999-12-31" className={clsx('w-34!', filters[name] && 'text-fg')} {...bound(name)} />
    </label>
  );
  return (
    <>
      <SearchInput label="Search programs, inputs and ids" className="min-w-40 max-w-72 flex-1" {...bound('search')} />
      <Select aria-label="Status" className="w-32" {...bound('status')}>
        {STATUS_CHOICES.map(({ id, label }) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
      </Select>
      <div className="flex gap-1">
        {day('from', 'From')}
        {day('to', 'To')}
      </div>
    </>
  );
}
