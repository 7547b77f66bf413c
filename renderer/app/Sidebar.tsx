import { Activity, Inbox, LibraryBig, PencilRuler, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { navigate, useRoute } from './navigation';
import { SidebarGroup, SidebarItem } from './SidebarItem';

export function Sidebar(): ReactNode {
  const { page } = useRoute();
  return (
    <nav aria-label="Main" className="flex w-56 shrink-0 flex-col gap-px p-2">
      <SidebarItem
        icon={Inbox}
        label="Needs you"
        current={page === 'inbox'}
        onClick={() => navigate({ page: 'inbox' })}
      />
      <SidebarItem icon={Activity} label="Runs" current={page === 'runs'} onClick={() => navigate({ page: 'runs' })} />
      <SidebarGroup title="Abilities">
        <SidebarItem
          icon={LibraryBig}
          label="Programs"
          current={page === 'programs'}
          onClick={() => navigate({ page: 'programs' })}
        />
        <SidebarItem
          icon={PencilRuler}
          label="Author"
          current={page === 'authoring'}
          onClick={() => navigate({ page: 'authoring' })}
        />
      </SidebarGroup>
      <SidebarItem
        icon={Settings}
        label="Settings"
        current={page === 'settings'}
        onClick={() => navigate({ page: 'settings' })}
      />
    </nav>
  );
}
