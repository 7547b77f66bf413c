// The login shell may name another data folder than the one that a launcher has opened so far. The app does not leave
// someone's runs and chats behind without asking.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dialog } from 'electron';
import { dataFolder, existingFolder } from '../base/paths';
import type { AppWindow } from './window';

/** Where Electron keeps its own files. A data folder has one once the desktop app has opened it. */
export const windowFolder = (home: string): string => join(home, 'window');

/** The folder that the person picked, and on the next line the one that the shell named at the time. */
const answerFile = (earlier: string): string => join(windowFolder(earlier), 'folder-choice');
const answer = (picked: string, named: string): string => `${picked}\n${named}\n`;

/** The folder to open, and the shell's if the person has yet to choose between the two. */
export function chooseFolder(
  inherited: NodeJS.ProcessEnv,
  withShell: NodeJS.ProcessEnv,
): { home: string; undecided?: string } {
  const [earlier, named] = [dataFolder(inherited), dataFolder(withShell)];
  if (!existsSync(windowFolder(earlier)) || existingFolder(earlier) === existingFolder(named)) return { home: named };
  const saved = existsSync(answerFile(earlier)) && readFileSync(answerFile(earlier), 'utf8');
  const picked = [earlier, named].find((folder) => saved === answer(folder, named));
  return picked ? { home: picked } : { home: earlier, undecided: named };
}

/** True if the person chose the shell's folder, which the next start then opens. */
export async function offerFolder(window: AppWindow, home: string, named: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox(window.show(), {
    type: 'question',
    message: 'Which data folder should the app use?',
    detail:
      `Your runs and chats so far are in ${home}, which is open now.\n\n` +
      `Your shell names ${named}, so the command line uses that one.\n\n` +
      'Switching moves and deletes nothing. To bring your data along, first make a backup in Settings, and then restore it there.',
    buttons: ['Ask Next Time', 'Keep This Folder', 'Switch and Restart'],
    defaultId: 0,
    cancelId: 0,
  });
  const picked = [undefined, home, named][response];
  if (picked) writeFileSync(answerFile(home), answer(picked, named));
  return picked === named;
}
