import type { ReactNode } from 'react';
import { Checkbox } from '../../ui/Input';

type ChoiceListProps<Item> = {
  label: string;
  items: Item[];
  chosen: string[];
  onChange(chosen: string[]): void;
  children(item: Item): ReactNode;
};

export const toggled = (chosen: string[], id: string): string[] =>
  chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id];

/** Rows to tick. A long list scrolls. */
export function ChoiceList<Item extends { id: string }>(props: ChoiceListProps<Item>): ReactNode {
  const { label, items, chosen, onChange, children } = props;
  const ticked = new Set(chosen);
  return (
    <ul aria-label={label} className="relative max-h-46 divide-y overflow-y-auto rounded-lg border">
      {items.map((item) => (
        <li key={item.id}>
          <Checkbox
            className="gap-2.5! px-3 py-1.5 hover:bg-hover"
            checked={ticked.has(item.id)}
            onChange={() => onChange(toggled(chosen, item.id))}
          >
            <span className="flex min-w-0 flex-1 items-center gap-2">{children(item)}</span>
          </Checkbox>
        </li>
      ))}
    </ul>
  );
}
