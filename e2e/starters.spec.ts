import { startMockProvider } from '#test/mock-provider';
import { expect, expectAccessible, test } from './fixtures';
import { button, region, startInChat } from './run-screens';

test('a mistake is a sentence, and a review is shown before the output that holds it', async ({ app }) => {
  const model = await startMockProvider(() => '# Review of plan.md\n\nName a source.');
  const workdir = app.folder('atlas', { 'plan.md': 'Sales will triple.' });
  const page = await app.open(model.env('openai'));

  let card = await startInChat(page, 'csv_check', { task: 'gone.csv', workdir });
  await expect(card.getByRole('alert')).toContainText('gone.csv does not exist.');
  await expect(card).not.toContainText('Traceback');

  card = await startInChat(page, 'document_review', { task: 'plan.md', workdir });
  await expect(region(card, 'Approval needed')).toContainText('Name a source.');
  await expect(card).not.toContainText('usage');
  await button(card, 'Approve').click();
  await button(card, 'Allow once').click();
  const result = region(card, 'Result');
  await expect(result).toContainText('Appended to review-notes.md.');
  await expect(result).not.toContainText('Sales will triple.');
  await expectAccessible(page);
  await result.getByText('The whole output').click();
  await expect(result).toContainText('Sales will triple.');
  await model.close();
});
