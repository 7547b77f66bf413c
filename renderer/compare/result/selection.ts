import { useMemo } from 'react';
import { replaceRoute, useRoute } from '../../window/navigation';
import { routeToCell } from '../places';
import { FILTERS, type Filter, type Row } from './rows';

export type Selection = {
  filter: Filter;
  /** Those that pass the filter. */
  listed: Row[];
  row?: Row;
  column: number;
  select(row: Row, column?: number): void;
  setFilter(filter: Filter): void;
};

const isFilter = (name = ''): name is Filter => Object.hasOwn(FILTERS, name);

/** The filter and the chosen cell, which the address holds. */
export function useSelection(id: string, rows: Row[]): Selection {
  const route = useRoute();
  const place = route.page === 'comparison' ? route : undefined;
  const filter = isFilter(place?.show) ? place.show : 'all';
  const chosen = rows[Number(place?.case) - 1];
  // The chosen case stays, so that judging it does not take it from under the next key.
  const listed = useMemo(
    () => rows.filter((row) => row === chosen || row.cells.some(FILTERS[filter].wants)),
    [rows, chosen, filter],
  );
  const column = rows[0]?.cells[Number(place?.variant) - 1]?.column ?? 0;
  const show = (name: Filter): string | undefined => (name === 'all' ? undefined : name);
  return {
    filter,
    listed,
    row: chosen ?? listed[0],
    column,
    select: ({ position }, next = column) =>
      replaceRoute({ ...routeToCell({ id, case: position, column: next }), show: show(filter) }),
    setFilter: (next) => replaceRoute({ page: 'comparison', id, variant: place?.variant, show: show(next) }),
  };
}
