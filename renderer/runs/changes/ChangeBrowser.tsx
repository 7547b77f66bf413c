import { useVirtualizer } from '@tanstack/react-virtual';
import { SearchX } from 'lucide-react';
import { type ReactNode, useCallback, useMemo, useRef, useState } from 'react';
import type { Change, LineCounts } from '#shared/contract/changes';
import { SearchInput } from '../../ui/Input';
import { EmptyState } from '../../ui/States';
import { ChangeCard } from './ChangeCard';
import { ChangeList } from './ChangeList';
import type { Undoing } from './undoing';

const CARD_HEIGHT = 160;
const MARGIN = 16;

type ChangeBrowserProps = { runId: string; changes: Change[]; lines?: Map<string, LineCounts>; undoing: Undoing };

/** The list of files beside all their diffs. Only the diffs in view are loaded. */
export function ChangeBrowser({ runId, changes: all, lines, undoing }: ChangeBrowserProps): ReactNode {
  const [filter, setFilter] = useState('');
  const [selectedPath, setSelectedPath] = useState<string>();
  const [unfolded, setUnfolded] = useState<ReadonlyMap<string, boolean>>(new Map());
  const changes = useMemo(() => {
    const words = filter.trim().toLowerCase().normalize();
    return all.filter(({ path, from = '' }) => `${path}\n${from}`.toLowerCase().normalize().includes(words));
  }, [all, filter]);
  const scroller = useRef<HTMLElement>(null);
  const cards = useVirtualizer({
    count: changes.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => (changes[index] as Change).path, [changes]),
    estimateSize: () => CARD_HEIGHT,
    overscan: 2,
    gap: 12,
    paddingStart: MARGIN,
    paddingEnd: MARGIN,
    scrollPaddingStart: 12,
  });

  const isOpen = ({ path, state }: Change): boolean => unfolded.get(path) ?? state !== 'undone';
  const toggle = (change: Change): void => setUnfolded(new Map(unfolded).set(change.path, !isOpen(change)));
  function select(position: number): void {
    setSelectedPath(changes[position]?.path);
    cards.scrollToIndex(position, { align: 'start' });
  }

  return (
    <div className="flex min-h-0 flex-1 @max-xl:flex-col">
      <div className="flex w-[30%] max-w-80 shrink-0 flex-col border-r @max-xl:max-h-40 @max-xl:w-auto @max-xl:max-w-none @max-xl:border-r-0 @max-xl:border-b">
        <SearchInput
          label="Filter files"
          className="mx-2.5 mt-2.5"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
        <ChangeList
          changes={changes}
          lines={lines}
          selected={Math.max(
            0,
            changes.findIndex(({ path }) => path === selectedPath),
          )}
          onSelect={select}
          onToggle={toggle}
          undoing={undoing}
        />
      </div>
      <section
        ref={scroller}
        aria-label="Diffs"
        className="min-h-0 min-w-0 flex-1 overflow-y-auto px-4 [overflow-anchor:none]"
      >
        {changes.length === 0 ? (
          <EmptyState icon={SearchX} title="No file matches" />
        ) : (
          <div className="relative" style={{ height: cards.getTotalSize() }}>
            {cards.getVirtualItems().map(({ index, key, start }) => {
              const change = changes[index] as Change;
              return (
                <div
                  key={key}
                  ref={cards.measureElement}
                  data-index={index}
                  className="absolute inset-x-0"
                  style={{ top: start }}
                >
                  <ChangeCard
                    runId={runId}
                    change={change}
                    lines={lines?.get(change.path)}
                    isOpen={isOpen(change)}
                    onToggle={() => toggle(change)}
                    undoing={undoing}
                  />
                </div>
              );
            })}
          </div>
        )}
      </section>
    </div>
  );
}
