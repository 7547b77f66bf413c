import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { shallow } from 'zustand/shallow';

export type Route =
  /** Without an id, a new chat that is stored once it holds something. */
  | { page: 'chat'; id?: string }
  /** `id` is the selected program's. */
  | { page: 'programs'; id?: string }
  /** The list's filters. `from` and `to` are days, as YYYY-MM-DD. */
  | { page: 'runs'; search?: string; status?: string; from?: string; to?: string }
  | { page: 'run'; id: string; tab?: string; step?: string }
  | { page: 'inbox' }
  /** `id` is the selected trigger's. With `program`, opens on a new trigger for the program of that name. */
  | { page: 'triggers'; id?: string; program?: string }
  | { page: 'authoring'; path?: string; file?: string }
  | { page: 'settings'; section?: string };

/** `visit` rises each time the user goes somewhere, so that slow work can tell that they have left. */
export const useNavigation = create<{ route: Route; visit: number }>()(
  persist(() => ({ route: { page: 'chat' } as Route, visit: 0 }), { name: 'repertoire.navigation' }),
);

export const useRoute = (): Route => useNavigation((state) => state.route);

export const currentRoute = (): Route => useNavigation.getState().route;

export const currentVisit = (): number => useNavigation.getState().visit;

const behind: Route[] = [];
const ahead: Route[] = [];

const arriveAt = (route: Route): void => void useNavigation.setState({ route, visit: currentVisit() + 1 });

export function navigate(route: Route): void {
  const from = currentRoute();
  if (shallow(route, from)) return;
  const isOnlySelecting = route.page === 'programs' && from.page === 'programs';
  if (!isOnlySelecting) behind.push(from);
  ahead.length = 0;
  arriveAt(route);
}

/** One place back, or forward again. */
export function retrace(direction: -1 | 1): void {
  const [source, trail] = direction < 0 ? [behind, ahead] : [ahead, behind];
  const route = source.pop();
  if (!route) return;
  trail.push(currentRoute());
  arriveAt(route);
}

/** Gives the place where the user already is a new address. */
export function replaceRoute(route: Route): void {
  useNavigation.setState({ route });
}
