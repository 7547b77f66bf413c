import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { _electron, type Browser, type BrowserContextOptions, type Page } from '@playwright/test';
import { type CliOptions, spawnCli } from '#test/cli';
import { CLEAN_ENV, ROOT } from '#test/environment';

export interface Instance {
  page: Page;
  /** Ends the window's process, and gives the window that takes its place. */
  crashWindow(): Promise<Page>;
  /** Kills the host and leaves its window open. The result starts it again, and opens its new address in a second tab. */
  loseHost(): Promise<() => Promise<Page>>;
  stop(how: 'quit' | 'kill'): Promise<void>;
}

async function startServer(options: CliOptions) {
  const child = spawnCli(['serve', '--json'], options);
  child.stderr.pipe(process.stderr);
  const exited = once(child, 'exit');
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (!line?.includes('"url"')) throw new Error(`The server did not start. ${line ?? ''}`);
  return {
    url: JSON.parse(line).url,
    async stop(how: 'quit' | 'kill') {
      child.kill(how === 'kill' ? 'SIGKILL' : 'SIGTERM');
      await exited;
    },
  };
}

/** The built app in Chromium, over the loopback server. */
export async function launchInBrowser(
  browser: Browser,
  view: BrowserContextOptions,
  options: CliOptions,
): Promise<Instance> {
  let server = await startServer(options);
  const context = await browser.newContext({ ...view, permissions: ['clipboard-read', 'clipboard-write'] });
  async function openWindow() {
    const opened = await context.newPage();
    await opened.goto(server.url);
    return opened;
  }
  const page = await openWindow().catch(async (error) => {
    await server.stop('kill');
    throw error;
  });
  return {
    page,
    async crashWindow() {
      const session = await context.newCDPSession(page);
      const crashed = page.waitForEvent('crash');
      session.send('Page.crash').catch(() => {});
      await crashed;
      return openWindow();
    },
    async loseHost() {
      await server.stop('kill');
      return async () => {
        server = await startServer(options);
        return openWindow();
      };
    },
    async stop(how) {
      await Promise.all([server.stop(how), context.close()]);
    },
  };
}

/** The built app in Electron. */
export async function launchInElectron({ home, env }: CliOptions): Promise<Instance> {
  // With TERM set, the app does not take the developer's keys from their login shell.
  const electron = await _electron.launch({
    args: [ROOT],
    env: { ...CLEAN_ENV, TERM: 'xterm', ...env, REPERTOIRE_HOME: home },
  });
  const exited = once(electron.process(), 'exit');
  const page = await electron.firstWindow();
  return {
    page,
    // Playwright gives up a page that has crashed, so here its memory is dropped by a reload.
    crashWindow: () => page.reload().then(() => page),
    loseHost: () => Promise.reject(new Error("Electron's window ends with its host. Use `browserOnly`.")),
    async stop(how) {
      if (how === 'kill') electron.process().kill('SIGKILL');
      else await electron.close();
      await exited;
    },
  };
}
