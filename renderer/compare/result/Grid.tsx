// biome-ignore-all lint/a11y/useSemanticElements: a table cannot leave out the rows that are not in view
// biome-ignore-all lint/a11y/useFocusableInteractive: only the chosen cell takes the focus
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the page has the keys
import clsx from 'clsx';
import { type ReactNode, useEffect, useRef } from 'react';
import type { Cell, Eval } from '#shared/contract/evals';
import { VirtualList } from '../../ui/VirtualList';
import { nameOf } from '../summary';
import { CellIcon, stateOf, VerdictMark } from './CellMarks';
import { CasesHead, ColumnHead } from './ColumnHead';
import { COLUMNS, GUTTER, PINNED } from './layout';
import { captionOf, type Row } from './rows';
import type { Selection } from './selection';

const ROW_HEIGHT = 32;

type GridProps = { comparison: Eval; rows: Row[]; selection: Selection };

export function Grid({ comparison, rows, selection }: GridProps): ReactNode {
  const { columns } = comparison;
  const { listed, row: chosen, column, select } = selection;
  const heads = useRef<HTMLDivElement>(null);
  useEffect(() => {
    heads.current?.children[column + 1]?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [column]);
  return (
    <div
      role="grid"
      aria-label="Cases by variant"
      aria-rowcount={listed.length + 1}
      className="flex max-h-[46%] shrink-0 flex-col border-b"
    >
      <div
        ref={heads}
        role="row"
        aria-rowindex={1}
        className={clsx(COLUMNS, GUTTER, 'shrink-0 overflow-hidden border-b px-1.5')}
      >
        <div role="columnheader" className={PINNED}>
          <CasesHead comparison={comparison} />
        </div>
        {columns.map((each, index) => (
          <div key={index} role="columnheader" className="min-w-0">
            <ColumnHead
              name={nameOf(each, columns)}
              column={each}
              cells={rows.flatMap(({ cells }) => cells[index] ?? [])}
            />
          </div>
        ))}
      </div>
      <VirtualList
        role="rowgroup"
        className={clsx(GUTTER, 'min-h-0')}
        items={listed}
        rowHeight={ROW_HEIGHT}
        reveal={chosen && listed.indexOf(chosen)}
      >
        {(row, index) => (
          <div
            role="row"
            aria-rowindex={index + 2}
            className={clsx(
              COLUMNS,
              'group h-full select-none rounded-md',
              row === chosen ? 'bg-active' : 'hover:bg-hover',
            )}
          >
            <div
              role="rowheader"
              className={clsx(
                PINNED,
                'flex items-center gap-2 rounded-l-md px-2.5',
                row === chosen
                  ? 'bg-linear-to-r from-active to-active'
                  : 'from-hover to-hover group-hover:bg-linear-to-r',
              )}
              onClick={() => select(row)}
            >
              <span className="min-w-4 shrink-0 text-faint text-xs tabular-nums">{row.position + 1}</span>
              <span dir="auto" className="truncate" title={captionOf(row)}>
                {captionOf(row)}
              </span>
            </div>
            {row.cells.map((cell) => (
              <GridCell
                key={cell.column}
                cell={cell}
                isChosen={row === chosen && cell.column === column}
                onChoose={() => select(row, cell.column)}
              />
            ))}
          </div>
        )}
      </VirtualList>
    </div>
  );
}

/** The focus follows the choice, unless it is on a control elsewhere. */
function takeFocus(cell: HTMLElement | null): void {
  if (document.activeElement?.matches('body, main, [role=gridcell]')) cell?.focus({ preventScroll: true });
}

function GridCell({ cell, isChosen, onChoose }: { cell: Cell; isChosen: boolean; onChoose(): void }): ReactNode {
  const { status, preview, error, checks, differs, verdict } = cell;
  const isChecked = checks.total > 0 && (status === 'passed' || status === 'failed');
  return (
    <div
      ref={isChosen ? takeFocus : undefined}
      role="gridcell"
      tabIndex={isChosen ? 0 : -1}
      aria-selected={isChosen}
      className="flex items-center gap-2 rounded-md px-3 outline-none ring-accent ring-inset aria-selected:bg-surface aria-selected:ring-[1.5px]"
      onClick={onChoose}
    >
      <CellIcon cell={cell} />
      <span
        dir="auto"
        className={clsx('flex-1 truncate text-left', preview === undefined ? 'text-faint' : 'text-muted')}
      >
        {preview ?? error?.message ?? stateOf(cell).label}
      </span>
      {verdict && <VerdictMark verdict={verdict} />}
      {differs && (
        <span
          role="img"
          aria-label="Differs from the baseline"
          title="Differs from the baseline"
          className="text-faint"
        >
          ≠
        </span>
      )}
      {isChecked && (
        <span className={clsx('text-xs tabular-nums', status === 'failed' ? 'text-danger' : 'text-faint')}>
          {checks.passed}/{checks.total}
        </span>
      )}
    </div>
  );
}
