import { chromium, type Page } from 'playwright';
import type { App } from './app';

/** A window on the app, in a browser of its own. */
export async function withPage<Result>({ url }: App, work: (page: Page) => Promise<Result>): Promise<Result> {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH, args: ['--disable-gpu'] });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 820 } });
    await page.addInitScript({ path: 'bench/support/stopwatch.js' });
    await page.goto(url);
    return await work(page);
  } finally {
    await browser.close();
  }
}

/** The time from the key or click of `act` until a frame with an element that matches `selector` is painted. */
export async function toPaint(page: Page, act: () => Promise<void>, selector: string): Promise<number> {
  await page.evaluate(`armStopwatch(${JSON.stringify(selector)})`);
  await act();
  return page.evaluate('stopwatch');
}
