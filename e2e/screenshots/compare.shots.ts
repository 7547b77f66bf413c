import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMockProvider } from '#test/mock-provider';
import { expect, test } from '../fixtures';
import { button, pageHeader } from '../run-screens';
import { goTo } from '../screens';
import { shoot } from './stage';

const TICKETS = [
  ['Charged twice', 'I was charged twice for order 1182.', 'refund', 'we will refund the second charge'],
  ['Late parcel', 'My parcel is a week late.', 'carrier', 'we have asked the carrier where it is'],
  ['Wrong size', 'These boots are a size too small.', 'label', 'a return label is on its way'],
  ['Locked out', 'The reset mail never arrives.', 'link', 'we have sent a new link'],
  ['Invoice', 'Can I have an invoice with our VAT number?', 'invoice', 'the invoice is attached'],
  ['Broken mug', 'The mug came in pieces.', 'new', 'a new one ships today'],
];

const program = (instructions: string) => `import { llm } from 'repertoire/program';

/** Draft the reply to a support ticket. */
export default async function ({ ticket }: { ticket: string }) {
  return llm(ticket, { system: '${instructions}' });
}
`;

test('a comparison', async ({ app }) => {
  const model = await startMockProvider(({ raw }) => {
    const usage = { input: raw.length, output: 60 };
    if (raw.includes('criterion')) {
      const passed = !raw.includes('within a day');
      const reason = passed ? 'It says what happens next, and names no date.' : 'It promises a result within a day.';
      return { text: JSON.stringify({ reason, passed }), usage };
    }
    const index = TICKETS.findIndex(([, ticket]) => raw.includes(ticket));
    const remedy = TICKETS[index][3];
    const text = raw.includes('Promise no dates')
      ? `Sorry about that: ${remedy}.\n\nWe will write again as soon as there is news.\n\nThe Atlas team`
      : `Thanks for writing: ${remedy}.\n\nWe will ${index % 2 ? 'be in touch' : 'have this settled within a day'}.\n\nThe Atlas team`;
    return { text, usage };
  });
  const cases = TICKETS.map(([name, ticket, contains]) => ({
    name,
    input: { ticket },
    contains,
    judge: 'It promises no date.',
  }));
  const folder = app.folder('support', { 'cases.json': JSON.stringify(cases) });
  const path = join(folder, 'draft_reply.program.ts');
  for (const [instructions, ...flags] of [['Answer the customer.'], ['Promise no dates.', '--replace']]) {
    writeFileSync(path, program(instructions));
    await app.cli(['workflows', 'register', path, '--yes', ...flags]);
  }

  const page = await app.open(model.env('openai'));
  await goTo(page, 'Comparisons');
  await button(page, 'New comparison').click();
  await page.getByRole('option', { name: 'draft_reply' }).click();
  await page.locator('input[type=file]').setInputFiles(join(folder, 'cases.json'));
  await button(page, 'Start').click();
  await expect(pageHeader(page)).toContainText('Finished');
  await page.keyboard.type('3l1j1j');
  await page.keyboard.type('h3l1');
  await expect(page.getByRole('region', { name: 'Input' })).toContainText('boots');
  await shoot(app, page, 'compare');
  await model.close();
});
