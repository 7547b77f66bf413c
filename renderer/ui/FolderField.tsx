import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Folder } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { useAction } from '../api/action';
import { api } from '../api/client';
import { Button } from './Button';
import { Input } from './Input';
import { SuggestionList, useSuggestions } from './Suggestions';

type FolderFieldProps = Omit<ComponentProps<'input'>, 'value' | 'onChange'> & {
  value: string;
  onChange(path: string): void;
};

/** A path that completes as it is typed, with the native dialog beside it where there is one. */
export function FolderField({ value, onChange, ...rest }: FolderFieldProps): ReactNode {
  const [typing, setTyping] = useState(false);
  const system = useQuery(api.system.info.queryOptions()).data;
  const pick = useAction(api.system.pickFolder.mutationOptions({ onSuccess: (path) => path && onChange(path) }));
  const { data: folders = [] } = useQuery(
    api.system.completeFolder.queryOptions({
      input: { typed: value },
      enabled: typing,
      placeholderData: keepPreviousData,
    }),
  );
  const suggestions = useSuggestions({
    items: typing && !folders.includes(value) ? folders : [],
    preselect: false,
    onPick(folder) {
      onChange(folder);
      setTyping(false);
    },
    onDismiss: () => setTyping(false),
  });
  const open = suggestions.items.length > 0;
  return (
    <div className="flex gap-2">
      <Popover.Root open={open}>
        <Popover.Anchor className="relative min-w-0 flex-1">
          <Folder className="pointer-events-none absolute top-2.25 left-2.5 size-3.5 text-faint" />
          <Input
            role="combobox"
            aria-expanded={open}
            placeholder="~/projects/…"
            className="pl-8 font-mono text-xs"
            value={value}
            onChange={(event) => {
              onChange(event.target.value);
              setTyping(true);
              suggestions.reset();
            }}
            onKeyDown={suggestions.handleKey}
            onBlur={() => setTyping(false)}
            {...suggestions.inputProps}
            {...rest}
          />
        </Popover.Anchor>
        <Popover.Portal>
          <Popover.Content
            role="presentation"
            sideOffset={4}
            onOpenAutoFocus={(event) => event.preventDefault()}
            onCloseAutoFocus={(event) => event.preventDefault()}
            onEscapeKeyDown={() => setTyping(false)}
            className="overlay pointer-events-auto w-(--radix-popper-anchor-width)"
          >
            <SuggestionList label="Folders" of={suggestions}>
              {(folder) => (
                // Right to left only to cut a long path at its start, since the choices differ at the end.
                <span dir="rtl" className="truncate font-mono text-xs">
                  <bdi dir="ltr">{folder}</bdi>
                </span>
              )}
            </SuggestionList>
          </Popover.Content>
        </Popover.Portal>
      </Popover.Root>
      {system?.hasFolderDialog && (
        <Button className="h-8" onClick={() => pick.mutate({ title: 'Choose a folder' })}>
          Choose…
        </Button>
      )}
    </div>
  );
}
