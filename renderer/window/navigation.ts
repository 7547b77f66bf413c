import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { addressOf } from './address';

export type Route =
  /** Without an id, a new chat that is stored once it holds something. */
  | { page: 'chat'; id?: string }
  /** `id` is the selected program's. */
  | { page: 'programs'; id?: string }
  /** The list's filters. `from` and `to` are days, as YYYY-MM-DD. */
  | { page: 'runs'; search?: string; status?: string; from?: string; to?: string }
  | { page: 'run'; id: string; tab?: string; step?: string }
  | { page: 'inbox' }
  | { page: 'comparisons' }
  /** `case` and `variant` are the chosen cell's, counted from 1. `show` filters the cases. */
  | { page: 'comparison'; id: string; case?: string; variant?: string; show?: string }
  /** The form for a new one. It starts from a working copy's `path`, a `revision` or a `run` of the program. */
  | { page: 'compare'; program?: string; path?: string; revision?: string; run?: string }
  /** `id` is the selected trigger's. With `program`, opens on a new trigger for the program of that name. */
  | { page: 'triggers'; id?: string; program?: string }
  /** `run` is the one that stands beside the code. */
  | { page: 'authoring'; path?: string; file?: string; run?: string }
  | { page: 'settings'; section?: string };

/**
 * `visit` rises each time the user goes somewhere, so that slow work can tell that they have left. The route is stored
 * for a window that opens with no address.
 */
export const useNavigation = create<{ route: Route; visit: number }>()(
  persist(() => ({ route: { page: 'chat' } as Route, visit: 0 }), { name: 'repertoire.navigation' }),
);

export const useRoute = (): Route => useNavigation((state) => state.route);

export const currentRoute = (): Route => useNavigation.getState().route;

export const currentVisit = (): number => useNavigation.getState().visit;

const lastRoutes = new Map<Route['page'], Route>();

export function navigate(route: Route): void {
  const from = currentRoute();
  if (addressOf(route) === addressOf(from)) return;
  lastRoutes.set(from.page, from);
  useNavigation.setState({ route, visit: currentVisit() + 1 });
}

/** Goes to a list as it was left, with its filters. From the list itself, it clears them. */
export function returnTo(page: 'runs'): void {
  navigate((currentRoute().page !== page && lastRoutes.get(page)) || { page });
}

/** Gives the place where the user already is a new address. */
export function replaceRoute(route: Route): void {
  useNavigation.setState({ route });
}
