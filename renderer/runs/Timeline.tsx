import { useQueries } from '@tanstack/react-query';
import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useLayoutEffect, useRef } from 'react';
import type { Step } from '#shared/contract/runs';
import { api } from '../api/client';
import { positionAfter } from '../ui/keyboard';
import { overlapping } from './overlaps';
import { StepRow } from './StepRow';

const ROW_HEIGHT = 28;
const PAGE_SIZE = 100;

type TimelineProps = { runId: string; count: number; selected?: number; onSelect(number: number): void };

/** Opens at the latest step and follows the run until the reader scrolls away. Only the pages in view are loaded. */
export function Timeline({ runId, count, selected, onSelect }: TimelineProps): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialOffset: count * ROW_HEIGHT,
    overscan: 8,
  });
  const rows = list.getVirtualItems();
  const steps = useStepsAt(
    runId,
    rows.map((row) => row.index),
  );
  const joined = overlapping([...steps.values()].sort((a, b) => a.number - b.number));
  useLayoutEffect(() => {
    if (following.current) scroller.current?.scrollTo({ top: count * ROW_HEIGHT });
  }, [count]);
  useEffect(() => {
    if (selected) list.scrollToIndex(selected - 1);
  }, [list, selected]);

  function moveSelection(event: KeyboardEvent): void {
    const jump = { Home: 0, End: count - 1 }[event.key];
    const index = jump ?? positionAfter(event.key, (selected ?? count + 1) - 1, count);
    if (index === undefined) return;
    event.preventDefault();
    onSelect(index + 1);
  }

  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label="Timeline"
      aria-activedescendant={selected && steps.has(selected) ? `${id}-${selected}` : undefined}
      tabIndex={0}
      className="group @container min-h-0 flex-1 overflow-y-auto px-1.5 -outline-offset-2 has-aria-selected:outline-none"
      onKeyDown={moveSelection}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < ROW_HEIGHT;
      }}
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {rows.map(({ index, start }) => {
          const number = index + 1;
          const step = steps.get(number);
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the list has the focus and handles the keys
            <div
              key={number}
              id={`${id}-${number}`}
              role="option"
              tabIndex={-1}
              aria-selected={number === selected}
              aria-posinset={number}
              aria-setsize={count}
              className={clsx(
                'absolute inset-x-0 flex cursor-default items-center gap-2 rounded-md px-2 outline-none',
                number === selected ? 'bg-active ring-accent ring-inset group-focus-visible:ring-2' : 'hover:bg-hover',
              )}
              style={{ top: start, height: ROW_HEIGHT }}
              onClick={() => onSelect(number)}
            >
              <span
                className="shrink-0 text-right text-2xs text-faint tabular-nums"
                style={{ width: `${String(count).length}ch` }}
              >
                {number}
              </span>
              <Bracket above={joined.has(number)} below={joined.has(number + 1)} />
              {step && <StepRow step={step} />}
            </div>
          );
        })}
      </div>
    </div>
  );
}

/** A row's part of the line that runs beside calls that were open at the same time. */
function Bracket({ above, below }: { above: boolean; below: boolean }): ReactNode {
  const line = '-mx-0.5 w-1.5 shrink-0 self-stretch border-accent/60';
  if (!above && !below) return <span className={line} />;
  return (
    <span
      role="img"
      aria-label="At the same time"
      title="These calls were open at the same time."
      className={clsx(
        line,
        'border-l',
        !above && 'mt-3.5 rounded-tl-sm border-t',
        !below && 'mb-3.5 rounded-bl-sm border-b',
      )}
    />
  );
}

function useStepsAt(id: string, indexes: number[]): Map<number, Step> {
  const pages = [...new Set(indexes.map((index) => Math.floor(index / PAGE_SIZE)))];
  const results = useQueries({
    queries: pages.map((page) =>
      api.runs.steps.queryOptions({
        input: { id, before: (page + 1) * PAGE_SIZE + 1, limit: PAGE_SIZE },
        gcTime: 10_000,
      }),
    ),
  });
  return new Map(results.flatMap(({ data = [] }) => data.map((step) => [step.number, step])));
}
