import { app, type NativeImage, nativeImage } from 'electron';
import type { AppWindow } from './window';

/** Marks the app's icon, in the Dock, the launcher or the taskbar, with how many things wait. Zero clears it. */
export function showBadge(window: AppWindow, count: number): void {
  if (process.platform !== 'win32') app.setBadgeCount(count);
  else if (count === 0) window.current()?.setOverlayIcon(null, '');
  else window.current()?.setOverlayIcon(dot(), `Needs you: ${count}`);
}

const SIZE = 16;
const BLUE_GREEN_RED_ALPHA = [0x4d, 0x48, 0xe5, 0xff];

/** Windows takes a small picture, not a number. */
function dot(): NativeImage {
  const centre = (SIZE - 1) / 2;
  const pixels = Array.from({ length: SIZE * SIZE }, (_, index) => {
    const distance = Math.hypot((index % SIZE) - centre, Math.floor(index / SIZE) - centre);
    const covered = Math.min(1, Math.max(0, centre - distance));
    return BLUE_GREEN_RED_ALPHA.map((channel) => channel * covered);
  });
  return nativeImage.createFromBitmap(Buffer.from(pixels.flat()), { width: SIZE, height: SIZE });
}
