import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { isComposing, positionAfter } from './keyboard';

type Options<Item> = {
  items: Item[];
  /** Whether Enter takes the first item without an arrow key being pressed. */
  preselect: boolean;
  onPick(item: Item): void;
  onDismiss(): void;
};

export type Suggestions<Item> = Pick<Options<Item>, 'items' | 'onPick'> & {
  id: string;
  position: number;
  reset(): void;
  inputProps: ComponentProps<'input'> & ComponentProps<'textarea'>;
  /** Returns whether the key was meant for the list. */
  handleKey(event: KeyboardEvent): boolean;
};

/** A list that is steered from a text box, which keeps the focus. */
export function useSuggestions<Item>({ items, preselect, onPick, onDismiss }: Options<Item>): Suggestions<Item> {
  const id = useId();
  const first = preselect ? 0 : -1;
  const [wanted, setWanted] = useState(first);
  const position = Math.min(wanted, items.length - 1);
  const item = items[position];
  const open = items.length > 0;

  function handleKey(event: KeyboardEvent): boolean {
    if (!open || isComposing(event)) return false;
    const moved = positionAfter(event.key, position, items.length);
    if (moved !== undefined) {
      setWanted(moved);
      document.getElementById(`${id}-${moved}`)?.scrollIntoView({ block: 'nearest' });
    } else if (event.key === 'Escape') onDismiss();
    else if ((event.key === 'Enter' || event.key === 'Tab') && item !== undefined) onPick(item);
    else return false;
    event.preventDefault();
    return true;
  }

  const inputProps = {
    'aria-autocomplete': 'list' as const,
    'aria-controls': open ? id : undefined,
    'aria-activedescendant': item === undefined ? undefined : `${id}-${position}`,
    'data-suggesting': open,
  };
  return { id, items, position, onPick, inputProps, handleKey, reset: () => setWanted(first) };
}

type ListProps<Item> = { label: string; of: Suggestions<Item>; children(item: Item): ReactNode };

export function SuggestionList<Item>({ label, of, children }: ListProps<Item>): ReactNode {
  return (
    <div id={of.id} role="listbox" aria-label={label} className="p-1">
      {of.items.map((item, index) => (
        <div
          key={index}
          id={`${of.id}-${index}`}
          role="option"
          tabIndex={-1}
          aria-selected={index === of.position}
          className="flex h-7.5 select-none items-center gap-2 rounded-sm px-2 hover:bg-hover aria-selected:bg-active"
          onMouseDown={(event) => {
            event.preventDefault();
            of.onPick(item);
          }}
        >
          {children(item)}
        </div>
      ))}
    </div>
  );
}
