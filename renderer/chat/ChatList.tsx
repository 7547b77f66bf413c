import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Search, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client';
import { IconButton } from '../ui/Button';
import { SearchInput } from '../ui/Input';
import { isComposing } from '../ui/keyboard';
import { RelativeTime } from '../ui/Time';
import { navigate, useRoute } from '../window/navigation';
import { SidebarGroup, SidebarItem } from '../window/SidebarItem';
import { ChatMenu } from './ChatMenu';

const PAGE_SIZE = 50;

export function ChatList(): ReactNode {
  const route = useRoute();
  const [search, setSearch] = useState<string>();
  const [limit, setLimit] = useState(PAGE_SIZE);
  const searching = search !== undefined;
  const { data: chats = [] } = useQuery(
    api.chats.list.queryOptions({ input: search ? { search } : {}, placeholderData: keepPreviousData }),
  );
  if (chats.length === 0 && !searching) return null;
  // Chats that began with the same program are told apart by their time.
  const byTitle = Map.groupBy(chats, ({ title }) => title);
  const isRepeated = (title: string): boolean => byTitle.get(title)?.length !== 1;
  const toggle = (
    <IconButton
      size="sm"
      icon={searching ? X : Search}
      label={searching ? 'End search' : 'Search chats'}
      onClick={() => setSearch(searching ? undefined : '')}
    />
  );
  return (
    <SidebarGroup title="Chats" action={toggle}>
      {searching && (
        <SearchInput
          autoFocus
          label="Search chats"
          className="my-1"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === 'Escape' && !isComposing(event) && setSearch(undefined)}
        />
      )}
      {chats.slice(0, limit).map((chat) => (
        <div key={chat.id} className="group/chat relative">
          <SidebarItem
            label={chat.title}
            title={chat.title}
            className="pr-7"
            current={route.page === 'chat' && route.id === chat.id}
            onClick={() => navigate({ page: 'chat', id: chat.id })}
          >
            {isRepeated(chat.title) && (
              <span
                aria-hidden
                className="-mr-5 font-normal text-2xs text-faint group-focus-within/chat:invisible group-hover/chat:invisible group-has-aria-expanded/chat:invisible"
              >
                <RelativeTime time={chat.updatedAt} />
              </span>
            )}
          </SidebarItem>
          <ChatMenu
            chat={chat}
            label={`Actions for ${chat.title}`}
            className="absolute top-0.5 right-0.5 opacity-0 focus-visible:opacity-100 group-hover/chat:opacity-100 aria-expanded:opacity-100"
          />
        </div>
      ))}
      {chats.length > limit && <SidebarItem label="Show older chats" onClick={() => setLimit(limit + PAGE_SIZE)} />}
      {chats.length === 0 && <p className="px-2 py-1 text-faint">No chat matches.</p>}
    </SidebarGroup>
  );
}
