import { Command } from 'cmdk';
import { Popover } from 'radix-ui';
import { type ReactElement, type ReactNode, useState } from 'react';

const MOST_LISTED = 50;

type Choice = { value: string; content: ReactNode };

type SearchMenuProps = {
  label: string;
  trigger: ReactElement;
  startsOpen?: boolean;
  /** The best first. */
  find(query: string): Choice[];
  onPick(value: string): void;
};

/** A menu of more choices than a person would read through. */
export function SearchMenu({ label, trigger, startsOpen = false, find, onPick }: SearchMenuProps): ReactNode {
  const [query, setQuery] = useState(startsOpen ? '' : undefined);
  function pick(value: string): void {
    setQuery(undefined);
    onPick(value);
  }
  return (
    <Popover.Root open={query !== undefined} onOpenChange={(open) => setQuery(open ? '' : undefined)}>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content aria-label={label} align="start" sideOffset={4} collisionPadding={8} className="overlay w-80">
          <Command label={label} shouldFilter={false} vimBindings={false}>
            <Command.Input
              value={query ?? ''}
              onValueChange={setQuery}
              placeholder={label}
              className="h-9 w-full border-b px-3 outline-none"
            />
            <Command.List className="max-h-64 scroll-py-1 overflow-y-auto p-1">
              <Command.Empty className="p-4 text-center text-muted">Nothing matches.</Command.Empty>
              {query !== undefined &&
                find(query.trim())
                  .slice(0, MOST_LISTED)
                  .map(({ value, content }) => (
                    <Command.Item
                      key={value}
                      value={value}
                      onSelect={() => pick(value)}
                      className="flex h-7 select-none items-center gap-2 rounded-sm px-2 aria-selected:bg-active"
                    >
                      {content}
                    </Command.Item>
                  ))}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
