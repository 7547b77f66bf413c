import { app, dialog } from 'electron';
import { messageOf } from '#shared/failure';
import { describeRestore } from '../backup/words';
import { restart } from './restart';
import type { AppWindow } from './window';

/**
 * A data folder that is in use cannot be restored, so the app lets go of it first and starts again afterwards.
 * False if the person cancelled.
 */
export async function restoreAndRestart(
  home: string,
  window: AppWindow,
  closeHost: () => Promise<void>,
): Promise<boolean> {
  const { filePaths } = await dialog.showOpenDialog(window.show(), {
    title: 'Restore from Backup',
    filters: [{ name: 'Backups', extensions: ['gz'] }],
    properties: ['openFile'],
  });
  const [file] = filePaths;
  if (!file) return false;
  const { response } = await dialog.showMessageBox(window.show(), {
    type: 'warning',
    message: 'Replace your programs, runs, chats and settings with this backup?',
    detail: `${file}\n\nWhat it replaces is kept in the data folder. Repertoire will restart.`,
    buttons: ['Cancel', 'Restore'],
    defaultId: 0,
    cancelId: 0,
  });
  if (response === 0) return false;

  try {
    await closeHost();
    const { restoreBackup } = await import('../backup/restore');
    await dialog.showMessageBox(window.show(), { message: describeRestore(await restoreBackup(home, file)) });
  } catch (error) {
    dialog.showErrorBox('The backup was not restored', messageOf(error));
  }
  restart();
  return true;
}

/** For a database too damaged to open. Whatever is chosen, this process ends. */
export async function offerRestore(home: string, window: AppWindow, detail: string): Promise<void> {
  const { response } = await dialog.showMessageBox(window.show(), {
    type: 'error',
    message: 'Repertoire could not open its data',
    detail,
    buttons: ['Quit', 'Restore from Backup…'],
    defaultId: 1,
    cancelId: 0,
  });
  const restarting = response === 1 && (await restoreAndRestart(home, window, async () => {}));
  if (!restarting) app.exit(1);
}
