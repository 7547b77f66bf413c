import {
  type BrowserWindow,
  type ContextMenuParams,
  clipboard,
  dialog,
  Menu,
  type MenuItemConstructorOptions,
  shell,
  type WebContents,
} from 'electron';
import { messageOf } from '#shared/failure';

type Group = MenuItemConstructorOptions[];

/** Electron has none of its own. Where nothing applies, none appears. */
export function showContextMenu(window: BrowserWindow, target: ContextMenuParams): void {
  const [, ...items] = [spelling(window.webContents, target), link(target), editing(target)]
    .filter((group) => group.length > 0)
    .flatMap((group): Group => [{ type: 'separator' }, ...group]);
  if (items.length === 0) return;
  const { x, y, frame, menuSourceType: sourceType } = target;
  // With the frame, macOS adds its own services, such as Writing Tools.
  Menu.buildFromTemplate(items).popup({
    window,
    frame: frame ?? undefined,
    sourceType,
    ...(sourceType === 'keyboard' && { x, y }),
  });
}

function spelling(page: WebContents, { misspelledWord, dictionarySuggestions }: ContextMenuParams): Group {
  if (!misspelledWord) return [];
  return [
    ...dictionarySuggestions.map((word) => ({ label: word, click: () => page.replaceMisspelling(word) })),
    { label: 'Add to Dictionary', click: () => page.session.addWordToSpellCheckerDictionary(misspelledWord) },
  ];
}

function link({ linkURL }: ContextMenuParams): Group {
  // A model may have written the link, and any other scheme could start a program.
  if (!/^https?:\/\//.test(linkURL)) return [];
  const complain = (error: unknown): void => dialog.showErrorBox('The link could not be opened', messageOf(error));
  return [
    { label: 'Open Link', click: () => shell.openExternal(linkURL).catch(complain) },
    { label: 'Copy Link', click: () => clipboard.writeText(linkURL) },
  ];
}

function editing({ isEditable, selectionText, editFlags: can }: ContextMenuParams): Group {
  if (!isEditable) return selectionText ? [{ role: 'copy' }] : [];
  return [
    { role: 'undo', enabled: can.canUndo },
    { role: 'redo', enabled: can.canRedo },
    { type: 'separator' },
    { role: 'cut', enabled: can.canCut },
    { role: 'copy', enabled: can.canCopy },
    { role: 'paste', enabled: can.canPaste },
    { role: 'selectAll', enabled: can.canSelectAll },
  ];
}
