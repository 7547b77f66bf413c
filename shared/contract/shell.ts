/** What the native menu and notifications can ask of the page. */
export type ShellCommand = 'new-chat' | 'palette' | 'programs' | 'runs' | 'inbox' | 'settings' | 'bind';

/** The page posts this to its own window with a port, and the host then serves the contract on that port. */
export const CONNECT_MESSAGE = 'repertoire:connect';

/** From the shell, it says that commands are waiting. From the page, it fetches them. */
export const COMMAND_MESSAGE = 'repertoire:command';

/** `window.repertoire`, which exists only in the desktop app. */
export interface ShellBridge {
  /** Also hears those that were given while the page loaded. Returns the function that unsubscribes. */
  onCommand(listener: (command: ShellCommand) => void): () => void;
}
