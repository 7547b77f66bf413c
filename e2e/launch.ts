import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { _electron, type Browser, type BrowserContextOptions, type Page } from '@playwright/test';
import { type CliOptions, spawnCli } from '#test/cli';
import { CLEAN_ENV, ROOT } from '#test/environment';

export interface Instance {
  page: Page;
  /** Ends the window's process, and gives the window that takes its place. */
  crashWindow(): Promise<Page>;
  stop(how: 'quit' | 'kill'): Promise<void>;
}

/** The built app in Chromium, over the loopback server. */
export async function launchInBrowser(
  browser: Browser,
  view: BrowserContextOptions,
  options: CliOptions,
): Promise<Instance> {
  const server = spawnCli(['serve', '--json'], options);
  server.stderr.pipe(process.stderr);
  const exited = once(server, 'exit');
  const { value: line } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  if (!line?.includes('"url"')) throw new Error(`The server did not start. ${line ?? ''}`);
  const context = await browser.newContext({ ...view, permissions: ['clipboard-read', 'clipboard-write'] });
  async function openWindow() {
    const opened = await context.newPage();
    await opened.goto(JSON.parse(line).url);
    return opened;
  }
  const page = await openWindow().catch((error) => {
    server.kill('SIGKILL');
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
    async stop(how) {
      server.kill(how === 'kill' ? 'SIGKILL' : 'SIGTERM');
      await Promise.all([exited, context.close()]);
    },
  };
}

/** The built app in Electron. */
export async function launchInElectron({ home, env }: CliOptions): Promise<Instance> {
  const electron = await _electron.launch({ args: [ROOT], env: { ...CLEAN_ENV, ...env, REPERTOIRE_HOME: home } });
  const exited = once(electron.process(), 'exit');
  const page = await electron.firstWindow();
  return {
    page,
    // Playwright gives up a page that has crashed, so here its memory is dropped by a reload.
    crashWindow: () => page.reload().then(() => page),
    async stop(how) {
      if (how === 'kill') electron.process().kill('SIGKILL');
      else await electron.close();
      await exited;
    },
  };
}
