import { PanelLeft } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import logo from '../../resources/icons/icon.svg?inline';
import { ChatList } from '../chat/ChatList';
import { opener } from '../chat/chats';
import { useIsFavorite, usePrograms } from '../programs/catalog';
import { ProgramIcon } from '../programs/ProgramIcon';
import { useNeedsYouCount } from '../runs/needs-you';
import { Modal } from '../ui/Dialog';
import { Kbd } from '../ui/Kbd';
import { useNavigation, useRoute } from '../window/navigation';
import { closeOverlay, showOverlay, useOverlay } from '../window/overlay';
import { RailItem, SidebarGroup, SidebarItem } from '../window/SidebarItem';
import { ACTIONS, perform } from './actions';

type Place = keyof typeof ACTIONS;

const WORK: Place[] = ['new-chat', 'palette', 'inbox', 'runs'];
const ABILITIES: Place[] = ['programs', 'triggers', 'authoring', 'comparisons'];

const NARROW = matchMedia('(width < 1000px)');

function watchWidth(onChange: () => void): () => void {
  NARROW.addEventListener('change', onChange);
  return () => NARROW.removeEventListener('change', onChange);
}

/** In a narrow window it folds to a rail of icons, and opens over the page. */
export function Sidebar(): ReactNode {
  const isNarrow = useSyncExternalStore(watchWidth, () => NARROW.matches);
  const { overlay } = useOverlay();
  if (!isNarrow) return <Unfolded />;
  return (
    <>
      <Rail />
      {overlay === 'sidebar' && <Drawer />}
    </>
  );
}

function useCurrentPlace(): string {
  const route = useRoute();
  if (route.page === 'comparison' || route.page === 'compare') return 'comparisons';
  return route.page === 'run' ? 'runs' : route.page === 'chat' && !route.id ? 'new-chat' : route.page;
}

function WaitingCount(): ReactNode {
  const waiting = useNeedsYouCount();
  if (waiting === 0) return null;
  return (
    <span className="block min-w-4.5 rounded-full bg-accent px-1.25 py-px text-center font-medium text-2xs text-on-accent tabular-nums">
      {waiting}
    </span>
  );
}

function Unfolded(): ReactNode {
  const here = useCurrentPlace();
  function item(place: Place): ReactNode {
    const { icon: Icon, label, run } = ACTIONS[place];
    return (
      <SidebarItem
        key={place}
        icon={<Icon className="size-3.75" />}
        label={label}
        current={place === here}
        onClick={() => perform({ run })}
      >
        {place === 'palette' && <Kbd keys="mod+k" />}
        {place === 'inbox' && <WaitingCount />}
      </SidebarItem>
    );
  }
  return (
    <nav aria-label="Main" className="flex h-full w-60 shrink-0 flex-col gap-px p-2 min-[1000px]:max-xl:w-54">
      <p className="flex h-11.5 shrink-0 select-none items-center gap-1.25 px-1.25 font-semibold tracking-tight">
        <img src={logo} alt="" className="size-6" />
        Repertoire
      </p>
      {WORK.map(item)}
      <SidebarGroup title="Abilities">{ABILITIES.map(item)}</SidebarGroup>
      <div className="-mx-2 min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        <Favorites />
        <ChatList />
      </div>
      {item('settings')}
    </nav>
  );
}

function Rail(): ReactNode {
  const here = useCurrentPlace();
  function item(place: Place): ReactNode {
    const { icon, label, run } = ACTIONS[place];
    return (
      <RailItem key={place} icon={icon} label={label} current={place === here} onClick={run}>
        {place === 'inbox' && <WaitingCount />}
      </RailItem>
    );
  }
  return (
    <nav aria-label="Main" className="flex shrink-0 flex-col gap-0.5 p-2">
      <div className="flex h-11.25 shrink-0 items-center">
        <RailItem icon={PanelLeft} label="Show chats and favorites" onClick={() => showOverlay('sidebar')} />
      </div>
      {WORK.map(item)}
      <hr className="m-1.5" />
      {ABILITIES.map(item)}
      <div className="flex-1" />
      {item('settings')}
    </nav>
  );
}

function Drawer(): ReactNode {
  useEffect(() => useNavigation.subscribe(closeOverlay), []);
  return (
    <Modal drawer onClose={closeOverlay} aria-describedby={undefined}>
      <Dialog.Title className="sr-only">Sidebar</Dialog.Title>
      <Unfolded />
    </Modal>
  );
}

function Favorites(): ReactNode {
  const byName = Map.groupBy(usePrograms().filter(useIsFavorite()), ({ reference }) => reference);
  if (byName.size === 0) return null;
  return (
    <SidebarGroup title="Favorites">
      {[...byName].map(([name, namesakes]) => (
        <SidebarItem
          key={name}
          icon={<ProgramIcon size="sm" name={name} usable={namesakes.some(({ usable }) => usable)} />}
          label={name}
          title={name}
          onClick={() => perform({ run: () => opener.openForm({ name }) })}
        />
      ))}
    </SidebarGroup>
  );
}
