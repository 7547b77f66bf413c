import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { shallow } from 'zustand/shallow';

export type Route =
  /** Without an id, a new chat that is stored once it holds something. */
  | { page: 'chat'; id?: string }
  /** `id` is the selected program's. */
  | { page: 'programs'; id?: string }
  | { page: 'runs' }
  | { page: 'run'; id: string }
  | { page: 'inbox' }
  /** With `program`, opens on a new trigger for the program of that name. */
  | { page: 'triggers'; program?: string }
  | { page: 'authoring'; path?: string }
  | { page: 'settings'; section?: string };

/** `visit` rises each time the user goes somewhere, so that slow work can tell that they have left. */
export const useNavigation = create<{ route: Route; visit: number }>()(
  persist(() => ({ route: { page: 'chat' } as Route, visit: 0 }), { name: 'repertoire.navigation' }),
);

export const useRoute = (): Route => useNavigation((state) => state.route);

export const currentRoute = (): Route => useNavigation.getState().route;

export const currentVisit = (): number => useNavigation.getState().visit;

export function navigate(route: Route): void {
  if (!shallow(route, currentRoute())) useNavigation.setState({ route, visit: currentVisit() + 1 });
}

/** Gives the place where the user already is a new address. */
export function replaceRoute(route: Route): void {
  useNavigation.setState({ route });
}
