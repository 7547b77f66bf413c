import { join } from 'node:path';
import { ROOT } from '#test/environment';
import { expect, test } from '../fixtures';
import { openForm, runCard } from '../screens';

const REVIEW = 'I love this kettle. It boils fast and looks great.';

test('llm with a schema runs in the app against a real model', async ({ app }) => {
  expect(await app.cli(['workflows', 'publish', join(ROOT, 'test/fixtures/rate_review')])).toMatchObject({ exit: 0 });
  // The app gets no hosted provider's key, so only this server can answer.
  const { REPERTOIRE_LOCAL_URL, REPERTOIRE_LOCAL_KEY, REPERTOIRE_MODEL } = process.env;
  const page = await app.open({ REPERTOIRE_LOCAL_URL, REPERTOIRE_LOCAL_KEY, REPERTOIRE_MODEL });
  const form = await openForm(page, 'rate_review');
  await form.getByLabel('Task').fill(REVIEW);
  await form.getByRole('button', { name: 'Run', exact: true }).click();

  const card = runCard(page, 'rate_review');
  await expect(card).toContainText(/Completed|Failed/, { timeout: 150_000 });
  console.log(`Review: ${REVIEW}\n${await card.innerText()}`);
  await expect(card).toContainText(/(positive|negative), [1-5] of 5/);
});
