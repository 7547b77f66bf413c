import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { type ComponentProps, type ReactNode, useEffect, useRef } from 'react';

type VirtualListProps<Item> = Omit<ComponentProps<'div'>, 'children'> & {
  items: Item[];
  rowHeight: number;
  /** The position of a row to keep in view. */
  reveal?: number;
  children(item: Item, position: number): ReactNode;
};

/** Renders only the rows in view, all of one height. */
export function VirtualList<Item extends { id: string }>(props: VirtualListProps<Item>): ReactNode {
  const { items, rowHeight, reveal, className, children, ...rest } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
    paddingStart: 6,
    paddingEnd: 6,
    scrollPaddingStart: 6,
    scrollPaddingEnd: 6,
  });
  useEffect(() => {
    if (reveal !== undefined) rows.scrollToIndex(reveal);
  }, [rows, reveal]);
  return (
    <div ref={scroller} className={clsx('overflow-y-auto', className)} {...rest}>
      <div className="relative" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const item = items[index] as Item;
          return (
            <div key={item.id} className="absolute inset-x-1.5" style={{ top: start, height: rowHeight }}>
              {children(item, index)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
