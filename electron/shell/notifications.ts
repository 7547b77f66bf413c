import { app, Notification } from 'electron';
import type { Platform } from '../foundation/platform';
import type { AppWindow } from './window';

export function createNotifier(window: AppWindow): Platform['notify'] {
  // One that has been collected as garbage stays on screen, but no longer hears a click.
  const shown = new Set<Notification>();
  return (notice) => {
    if (window.current()?.isFocused() || !Notification.isSupported()) return;
    const notification = new Notification(notice);
    const forget = (): void => void shown.delete(notification);
    shown.add(notification);
    notification.on('click', forget).on('close', forget).on('failed', forget);
    notification.on('click', () => window.send('inbox'));
    // macOS refuses the notifications of an app that is not signed.
    notification.on('failed', () => app.dock?.bounce());
    notification.show();
  };
}
