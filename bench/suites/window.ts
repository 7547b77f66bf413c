import { join } from 'node:path';
import type { Page } from 'playwright';
import type { StartRequest } from '#shared/contract/runs';
import { type App, withApp } from '../support/app';
import { repertoire } from '../support/commands';
import { type Contender, interleave, type Result, within } from '../support/measure';
import { toPaint, withPage } from '../support/page';
import { appendsInPython, WORDS, writeCheckout } from '../support/programs';
import { scratchFolder } from '../support/scratch';

/** A person's pace, which lets the page finish what a key or a click began. */
const PAUSE_MS = 200;

async function goTo(page: Page, name: string): Promise<void> {
  await page.getByRole('navigation', { name: 'Main' }).getByRole('button', { name, exact: true }).click();
  await page.waitForTimeout(PAUSE_MS);
}

/** A window on a checkout of `count` authorized programs. */
async function withPrograms<Outcome>(count: number, work: (page: Page) => Promise<Outcome>): Promise<Outcome> {
  const home = scratchFolder();
  await repertoire(home, ['sources', 'bind', await writeCheckout(count), '--authorize']);
  return withApp(async (app) => {
    await app.catalog({ refresh: true });
    return withPage(app, work);
  }, home);
}

/**
 * The mean over the keys of a word, and a new word each time, so that no result is remembered. A first letter matches
 * nearly every program, and a whole word one in six. The list changes in the same frame as the box does.
 */
function searching(page: Page): Contender {
  let round = 0;
  return async () => {
    const word = WORDS[round++ % WORDS.length] ?? '';
    await goTo(page, 'Programs');
    await page.getByLabel('Search programs').fill('');
    let total = 0;
    for (const [index, key] of [...word].entries()) {
      await page.waitForTimeout(PAUSE_MS);
      total += await toPaint(page, () => page.keyboard.press(key), `input[value="${word.slice(0, index + 1)}"]`);
    }
    return total / word.length;
  };
}

/** Of a program that both checkouts hold. */
async function use(page: Page): Promise<number> {
  const name = 'auditaudit0';
  await goTo(page, 'Programs');
  await page.getByLabel('Search programs').fill(name);
  const button = page.getByRole('region', { name, exact: true }).getByRole('button', { name: 'Use', exact: true });
  await page.waitForTimeout(PAUSE_MS);
  return toPaint(page, () => button.click(), `form[aria-label="Run ${name}"] textarea`);
}

async function browse(few: Page, many: Page): Promise<Result[]> {
  const keys = await interleave({ few: searching(few), many: searching(many) });
  const uses = await interleave({ few: () => use(few), many: () => use(many) });
  return [
    within('Search keystroke to paint, 10,000 programs', keys.many, ['100 programs', keys.few], 2),
    within('Use to form, 10,000 programs', uses.many, ['100 programs', uses.few], 2),
  ];
}

/** A definition that spells out every step, so that its graph and its output grow with the run. */
function emits(count: number): StartRequest {
  const steps = Array.from({ length: count }, (_, index) => `  - {id: s${index}, type: emit, value: ${index}}\n`);
  const text = `apiVersion: colossus.dev/v1alpha1
kind: Workflow
metadata: {name: emits, version: "1", description: Emit numbers}
inputs: {type: object}
outputs: {type: object}
capabilities: []
maxConcurrency: 1
stepBudget: ${count}
steps:
${steps.join('')}`;
  const workdir = scratchFolder({ 'emits.yaml': text });
  return { program: { path: join(workdir, 'emits.yaml') }, input: {}, workdir };
}

/** From a click in the list of runs until the last step shows, in a page that has never seen the run. */
async function opening({ complete }: App, page: Page, request: StartRequest): Promise<Contender> {
  const { stepCount } = await complete(request);
  return async () => {
    await goTo(page, 'Runs');
    await page.reload({ waitUntil: 'networkidle' });
    const row = page
      .getByRole('list', { name: 'Runs' })
      .getByText(`${stepCount.toLocaleString('en')} steps`)
      .first();
    await page.waitForTimeout(PAUSE_MS);
    return toPaint(page, () => row.click(), `[aria-label="Timeline"] [aria-posinset="${stepCount}"] [title]`);
  };
}

async function openRuns(app: App, page: Page): Promise<Result[]> {
  const results: Result[] = [];
  for (const [kind, requestOf] of Object.entries({ 'a loop': appendsInPython, 'each written out': emits })) {
    const { short, long } = await interleave({
      short: await opening(app, page, requestOf(1000)),
      long: await opening(app, page, requestOf(10_000)),
    });
    results.push(within(`Opening a run of 10,000 steps, ${kind}`, long, ['1,000 steps', short], 2));
  }
  return results;
}

export async function window(): Promise<Result[]> {
  return [
    ...(await withPrograms(100, (few) => withPrograms(10_000, (many) => browse(few, many)))),
    ...(await withApp((app) => withPage(app, (page) => openRuns(app, page)))),
  ];
}
