import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type Route =
  /** Without an id, a new chat that is stored once it holds something. */
  | { page: 'chat'; id?: string }
  /** `id` is the selected program's. */
  | { page: 'programs'; id?: string }
  | { page: 'runs' }
  | { page: 'run'; id: string }
  | { page: 'inbox' }
  | { page: 'authoring'; path?: string }
  | { page: 'settings'; section?: string };

export const useNavigation = create<{ route: Route }>()(
  persist(() => ({ route: { page: 'chat' } as Route }), { name: 'repertoire.navigation' }),
);

export const useRoute = (): Route => useNavigation((state) => state.route);

export const currentRoute = (): Route => useNavigation.getState().route;

export function navigate(route: Route): void {
  useNavigation.setState({ route });
}
