import clsx from 'clsx';
import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';

/** Its line is a shadow, so that the open tab's mark can cover it while the row scrolls sideways. */
const LIST = 'flex shrink-0 gap-4 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)] [scrollbar-width:none]';

export type Tab = { id: string; label: ReactNode; content: ReactNode };

type TabsProps = {
  label: string;
  /** A falsy entry is left out. */
  tabs: (Tab | false | undefined)[];
  value: string;
  onChange(id: string): void;
  /** For the row of tabs, usually its padding. */
  listClassName?: string;
};

/** Fills a flex column; the open panel scrolls. Falls back to the first tab when `value` names none. */
export function Tabs({ label, tabs, value, onChange, listClassName }: TabsProps): ReactNode {
  const present = tabs.filter((tab) => !!tab);
  const open = present.find((tab) => tab.id === value) ?? present[0];
  return (
    <Radix.Root value={open?.id} onValueChange={onChange} className="flex min-h-0 flex-1 flex-col">
      <Radix.List aria-label={label} className={clsx(LIST, listClassName)}>
        {present.map((tab) => (
          <Radix.Trigger
            key={tab.id}
            value={tab.id}
            className="flex h-9 shrink-0 items-center gap-1.5 border-transparent border-b-2 font-medium text-muted hover:text-fg aria-selected:border-fg aria-selected:text-fg"
          >
            {tab.label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {present.map((tab) => (
        <Radix.Content key={tab.id} value={tab.id} className="min-h-0 flex-1 overflow-y-auto -outline-offset-2">
          {tab.content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
