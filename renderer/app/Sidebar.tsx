import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import logo from '../../resources/icons/icon.svg';
import { api } from '../api/client';
import { ChatList } from '../chat/ChatList';
import { opener } from '../chat/chats';
import { useIsFavorite, usePrograms } from '../programs/catalog';
import { ProgramIcon } from '../programs/ProgramIcon';
import { Kbd } from '../ui/Kbd';
import { useRoute } from '../window/navigation';
import { SidebarGroup, SidebarItem } from '../window/SidebarItem';
import { ACTIONS } from './actions';

export function Sidebar(): ReactNode {
  const route = useRoute();
  const waiting = useQuery(api.runs.inbox.queryOptions()).data?.length ?? 0;
  const here = route.page === 'run' ? 'runs' : route.page === 'chat' && !route.id ? 'new-chat' : route.page;
  function item(name: keyof typeof ACTIONS, detail?: ReactNode): ReactNode {
    const { icon: Icon, label, run } = ACTIONS[name];
    return (
      <SidebarItem icon={<Icon className="size-3.75" />} label={label} current={name === here} onClick={run}>
        {detail}
      </SidebarItem>
    );
  }
  return (
    <nav aria-label="Main" className="flex w-54 shrink-0 flex-col gap-px p-2 xl:w-60">
      <p className="flex h-11.5 shrink-0 select-none items-center gap-1.25 px-1.25 font-semibold tracking-tight">
        <img src={logo} alt="" className="size-6" />
        Repertoire
      </p>
      {item('new-chat')}
      {item('palette', <Kbd keys="mod+k" />)}
      {item(
        'inbox',
        waiting > 0 && (
          <span className="min-w-4.5 rounded-full bg-accent px-1.5 py-px text-center font-medium text-2xs text-on-accent tabular-nums">
            {waiting}
          </span>
        ),
      )}
      {item('runs')}
      <SidebarGroup title="Abilities">
        {item('programs')}
        {item('triggers')}
        {item('authoring')}
      </SidebarGroup>
      <div className="-mx-2 min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        <Favorites />
        <ChatList />
      </div>
      {item('settings')}
    </nav>
  );
}

function Favorites(): ReactNode {
  const byName = Map.groupBy(usePrograms().filter(useIsFavorite()), ({ name }) => name);
  if (byName.size === 0) return null;
  return (
    <SidebarGroup title="Favorites">
      {[...byName].map(([name, namesakes]) => (
        <SidebarItem
          key={name}
          icon={<ProgramIcon size="sm" name={name} usable={namesakes.some(({ usable }) => usable)} />}
          label={name}
          title={name}
          onClick={() => opener.openForm({ name })}
        />
      ))}
    </SidebarGroup>
  );
}
