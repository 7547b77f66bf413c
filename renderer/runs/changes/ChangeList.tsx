import clsx from 'clsx';
import { TriangleAlert, Undo2 } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useMemo } from 'react';
import type { Change, LineCounts } from '#shared/contract/changes';
import { Kbd } from '../../ui/Kbd';
import { positionAfter } from '../../ui/keyboard';
import { VirtualList } from '../../ui/VirtualList';
import { KindIcon, Lines, partsOf } from './ChangeMarks';
import type { Undoing } from './undoing';

type ChangeListProps = {
  changes: Change[];
  lines?: Map<string, LineCounts>;
  selected: number;
  onSelect(position: number): void;
  onToggle(change: Change): void;
  undoing: Undoing;
};

export function ChangeList({ changes, lines, selected, onSelect, onToggle, undoing }: ChangeListProps): ReactNode {
  const id = useId();
  const items = useMemo(() => changes.map((change) => ({ id: change.path, change })), [changes]);

  function press(event: KeyboardEvent): void {
    const { key, repeat, ctrlKey, metaKey, altKey } = event;
    const change = changes[selected];
    if (!change || ctrlKey || metaKey || altKey) return;
    const position = { Home: 0, End: changes.length - 1 }[key] ?? positionAfter(key, selected, changes.length);
    if (position !== undefined) onSelect(position);
    else if (key === 'Enter' && !repeat) onToggle(change);
    else if (key === 'u' && !repeat && undoing.isPossible) undoing.toggle(change);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <VirtualList
        role="listbox"
        aria-label="Changed files"
        aria-activedescendant={changes[selected] && `${id}-${selected}`}
        tabIndex={0}
        className="group peer min-h-0 flex-1 outline-none"
        items={items}
        rowHeight={28}
        reveal={changes[selected] && selected}
        onKeyDown={press}
      >
        {({ change }, position) => {
          const { folder, name } = partsOf(change);
          const isUndone = change.state === 'undone';
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and handles the keys
            <div
              id={`${id}-${position}`}
              role="option"
              aria-selected={position === selected}
              aria-posinset={position + 1}
              aria-setsize={changes.length}
              title={folder + name}
              className={clsx(
                'flex h-full cursor-default items-center gap-2 rounded-md px-2',
                position === selected
                  ? 'bg-active ring-accent ring-inset group-focus-visible:ring-2'
                  : 'hover:bg-hover',
              )}
              onClick={() => onSelect(position)}
            >
              <KindIcon change={change} />
              <span className="min-w-0 flex-1 truncate text-faint">
                <span className={clsx(!isUndone && 'text-fg')}>{name}</span>{' '}
                <span className="ml-0.5 text-xs">{folder.slice(0, -1)}</span>
              </span>
              {undoing.conflictOf(change) && (
                <TriangleAlert role="img" aria-label="left alone" className="size-3.5 text-warning" />
              )}
              {isUndone ? (
                <Undo2 role="img" aria-label="undone" className="size-3.5 text-faint" />
              ) : (
                <Lines counts={lines?.get(change.path)} />
              )}
            </div>
          );
        }}
      </VirtualList>
      <p
        aria-hidden
        className="hidden items-center gap-1.5 border-t px-3 py-1.5 text-2xs text-faint peer-focus-visible:flex"
      >
        <Kbd keys="enter" /> Fold
        {undoing.isPossible && (
          <>
            <Kbd keys="u" className="ml-2" /> Undo or redo
          </>
        )}
      </p>
    </>
  );
}
