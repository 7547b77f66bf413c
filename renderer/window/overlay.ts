import { create } from 'zustand';

/** What can be opened from anywhere, above any page. */
type Overlay = 'palette' | 'sidebar' | 'sources';

export const useOverlay = create<{ overlay?: Overlay }>(() => ({}));

export function showOverlay(overlay: Overlay): void {
  useOverlay.setState({ overlay });
}

export function closeOverlay(): void {
  useOverlay.setState({ overlay: undefined });
}
