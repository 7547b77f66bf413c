import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { ShellCommand } from '#shared/contract/shell';

export function installMenu(send: (command: ShellCommand) => void, restore: () => void): void {
  const isMac = process.platform === 'darwin';
  const item = (label: string, command: ShellCommand, key: string): MenuItemConstructorOptions => ({
    label,
    accelerator: `CommandOrControl+${key}`,
    click: () => send(command),
  });
  const template: MenuItemConstructorOptions[] = [
    {
      label: 'File',
      submenu: [
        item('New Chat', 'new-chat', 'N'),
        item('Bind a Checkout…', 'bind', 'O'),
        item('Settings…', 'settings', ','),
        { type: 'separator' },
        { label: 'Restore from Backup…', click: restore },
        { type: 'separator' },
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    { role: 'viewMenu' },
    {
      label: 'Go',
      submenu: [
        item('Command Palette…', 'palette', 'K'),
        item('Programs', 'programs', '1'),
        item('Runs', 'runs', '2'),
        item('Needs You', 'inbox', '3'),
      ],
    },
    { role: 'windowMenu' },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...template] : template));
}
