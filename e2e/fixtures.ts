import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { runCli } from '#test/cli';
import { type Files, writeFiles } from '#test/write-files';
import { type Instance, launchInBrowser, launchInElectron } from './launch';

export interface App {
  /** The data folder, empty at first. */
  home: string;
  /** Starts the app and gives its window. Call it again after `quit` or `kill`. */
  open(env?: NodeJS.ProcessEnv): Promise<Page>;
  quit(): Promise<void>;
  kill(): Promise<void>;
  crashWindow: Instance['crashWindow'];
  loseHost: Instance['loseHost'];
  /** The command line, on the same data folder. */
  cli(args: string[], options?: { cwd?: string; env?: NodeJS.ProcessEnv }): ReturnType<typeof runCli>;
  /** A new folder that is removed when the test ends. */
  folder(name: string, files?: Files): string;
}

/** Journeys run in Chromium, or with REPERTOIRE_E2E=electron in the desktop app. */
export const IN_BROWSER = process.env.REPERTOIRE_E2E !== 'electron';

export const test = base.extend<{ app: App }>({
  async app({ browser, viewport, colorScheme, deviceScaleFactor }, use, testInfo) {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'journey-')));
    const home = join(root, 'data folder');
    const pageErrors: string[] = [];
    let instance: Instance | undefined;
    async function stop(how: 'quit' | 'kill') {
      await instance?.stop(how);
      instance = undefined;
    }

    await use({
      home,
      async open(env) {
        instance = IN_BROWSER
          ? await launchInBrowser(browser, { viewport, colorScheme, deviceScaleFactor }, { home, env })
          : await launchInElectron({ home, env });
        instance.page.on('pageerror', (error) => pageErrors.push(error.stack ?? error.message));
        instance.page.on('console', (message) => {
          if (message.text().includes('Content Security Policy')) pageErrors.push(message.text());
        });
        return instance.page;
      },
      quit: () => stop('quit'),
      kill: () => stop('kill'),
      crashWindow: () => (instance as Instance).crashWindow(),
      loseHost: () => (instance as Instance).loseHost(),
      cli: (args, options) => runCli(args, { home, ...options }),
      folder(name, files = {}) {
        const folder = join(root, name);
        mkdirSync(folder, { recursive: true });
        writeFiles(folder, files);
        return folder;
      },
    });

    if (testInfo.status !== 'passed') {
      // A page that has crashed gives no picture, and the app must still be stopped.
      await instance?.page.screenshot({ path: testInfo.outputPath('failure.png') }).catch(() => {});
    }
    await stop('quit');
    rmSync(root, { recursive: true, force: true });
    expect(pageErrors).toEqual([]);
  },
});

/** For a journey through what only a browser has: tabs, and a page that outlives its host. */
export const browserOnly = () => test.skip(!IN_BROWSER, 'It needs a browser');

export async function expectAccessible(page: Page) {
  // Legacy mode stays in the page, where the default opens a second one, which Electron does not allow.
  const axe = new AxeBuilder({ page }).setLegacyMode();
  // Describing every element that passes would take most of its time.
  const { violations } = await axe.options({ resultTypes: ['violations'] }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
}

export { expect };
