import {
  Activity,
  Archive,
  ArrowLeft,
  ArrowRight,
  CloudDownload,
  Columns3,
  Cpu,
  FilePlus2,
  FolderOpen,
  Inbox,
  Monitor,
  Moon,
  PencilRuler,
  Plug,
  RefreshCw,
  Search,
  Settings,
  ShieldCheck,
  SquarePen,
  Stethoscope,
  Sun,
  Zap,
} from 'lucide-react';
import { useEffect } from 'react';
import type { ShellCommand } from '#shared/contract/shell';
import { DESCRIBE_PROGRAM, startProgram } from '../authoring/start';
import { compareHere } from '../compare/places';
import { catalog } from '../programs/catalog';
import { hasModifier, isComposing } from '../ui/keyboard';
import { toast } from '../ui/toast-store';
import {
  type Action,
  BIND_CHECKOUT,
  CONNECT_MODEL,
  SET_UP_SEARCH,
  SHOW_CONNECTIONS,
  SHOW_PROGRAMS,
} from '../window/actions';
import { navigate, type Route, returnTo } from '../window/navigation';
import { closeOverlay, showOverlay } from '../window/overlay';
import { setTheme } from '../window/theme';

const go = (route: Route) => (): void => navigate(route);
const goToSetting = (section: string): Action['run'] => go({ page: 'settings', section });

function refresh(): void {
  catalog.refresh().then(() => toast.success('Programs are up to date.'), toast.error);
}

/** Everything that the palette, the sidebar, the keyboard and the native menu can do. */
export const ACTIONS = {
  'new-chat': { label: 'New chat', icon: SquarePen, key: 'n', run: go({ page: 'chat' }) },
  palette: { label: 'Search', icon: Search, key: 'k', run: () => showOverlay('palette') },
  programs: SHOW_PROGRAMS,
  runs: { label: 'Runs', icon: Activity, key: '2', run: () => returnTo('runs') },
  inbox: { label: 'Needs you', icon: Inbox, key: '3', run: go({ page: 'inbox' }) },
  triggers: { label: 'Triggers', icon: Zap, run: go({ page: 'triggers' }) },
  authoring: { label: 'Author', icon: PencilRuler, run: go({ page: 'authoring' }) },
  comparisons: { label: 'Comparisons', icon: Columns3, run: go({ page: 'comparisons' }) },
  compare: { label: 'Compare revisions or models', icon: Columns3, run: compareHere },
  create: { label: 'New program', icon: FilePlus2, run: () => startProgram('new') },
  describe: DESCRIBE_PROGRAM,
  open: { label: 'Open a program to edit', icon: FolderOpen, run: () => startProgram('open') },
  bind: BIND_CHECKOUT,
  clone: { label: 'Add or update a source by Git URL', icon: CloudDownload, run: () => showOverlay('sources') },
  refresh: { label: 'Refresh programs', icon: RefreshCw, run: refresh },
  settings: { label: 'Settings', icon: Settings, key: ',', run: go({ page: 'settings' }) },
  models: CONNECT_MODEL,
  connections: SHOW_CONNECTIONS,
  'web-search': SET_UP_SEARCH,
  mcp: { label: 'Connect an MCP server', icon: Plug, run: goToSetting('mcp') },
  grants: { label: 'Review standing grants', icon: ShieldCheck, run: goToSetting('grants') },
  engine: { label: 'Choose the engine', icon: Cpu, run: goToSetting('engine') },
  checks: { label: 'Check this computer', icon: Stethoscope, run: goToSetting('checks') },
  backup: { label: 'Back up or restore', icon: Archive, run: goToSetting('general') },
  back: { label: 'Go back', icon: ArrowLeft, key: '[', run: () => history.back() },
  forward: { label: 'Go forward', icon: ArrowRight, key: ']', run: () => history.forward() },
  light: { label: 'Use the light theme', icon: Sun, run: () => setTheme('light') },
  dark: { label: 'Use the dark theme', icon: Moon, run: () => setTheme('dark') },
  system: { label: 'Use the system theme', icon: Monitor, run: () => setTheme('system') },
} satisfies Record<string, Action> & Record<ShellCommand, Action>;

export function perform(action: Pick<Action, 'run'>): void {
  closeOverlay();
  action.run();
}

export function useShortcuts(): void {
  useEffect(() => window.repertoire?.onCommand((command) => perform(ACTIONS[command])), []);
  useEffect(() => {
    function handleKey(event: KeyboardEvent): void {
      if (!hasModifier(event) || event.altKey || event.shiftKey || event.defaultPrevented || isComposing(event)) return;
      const action = Object.values<Action>(ACTIONS).find(({ key }) => key === event.key.toLowerCase());
      if (!action) return;
      event.preventDefault();
      perform(action);
    }
    window.addEventListener('keydown', handleKey);
    return () => window.removeEventListener('keydown', handleKey);
  }, []);
}
