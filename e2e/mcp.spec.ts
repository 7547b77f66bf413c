import { join } from 'node:path';
import { ROOT } from '#test/environment';
import { startMockProvider } from '#test/mock-provider';
import { PIXEL } from '../test/mcp-server.mjs';
import { confirm, press } from './editor';
import { expect, expectAccessible, test } from './fixtures';
import { button, openLatestRun, region, timeline } from './run-screens';
import { echoWorkflow, goTo } from './screens';

test("a run shows the image that a model got from a server, and the server's last words", async ({ app }) => {
  const content = [
    { type: 'text', text: 'The chart' },
    { type: 'image', mimeType: 'image/png', data: PIXEL },
  ];
  const call = (tool: string, args: object) => ({
    toolCalls: [{ name: 'mcp_call', arguments: { server: 'odd', tool, arguments: args } }],
  });
  const result = { content, structuredContent: { degrees: 'mild' } };
  const model = await startMockProvider([call('weather', { result }), call('die', {}), 'Done.']);
  const env = model.env('openai');
  const page = await app.open(env);
  await goTo(page, 'Settings');
  await page.getByRole('tab', { name: 'MCP servers' }).click();
  await press(page, 'Add server');
  await page.getByLabel('Name', { exact: true }).fill('odd');
  await page.getByRole('textbox', { name: 'Command' }).fill(process.execPath);
  await page.getByLabel('Arguments').fill(`${join(ROOT, 'test/mcp-server.mjs')}\n--awkward`);
  await confirm(page, 'Add');
  await expect(page.getByText('Connected')).toBeVisible();

  const steps = [{ id: 'look', type: 'agent', prompt: 'Look.' }];
  const yaml = echoWorkflow('looker', undefined, steps)['looker.yaml'].replace('[]', '[mcp.call]');
  const cwd = app.folder('work', { 'looker.yaml': yaml });
  const { exit, stdout } = await app.cli(['run', 'looker.yaml', '--allow', 'network'], { cwd, env });
  expect([exit, stdout]).toEqual([3, expect.stringMatching(/exited with status 3.*was revoked/s)]);
  expect(model.requests[1]?.raw).toContain(PIXEL);

  await openLatestRun(page, 'looker');
  const calls = timeline(page).getByRole('option', { name: /mcp\.call/ });
  await calls.first().click();
  await expect(page.getByRole('img', { name: 'Image 1' })).toHaveJSProperty('naturalWidth', 1);
  await expect(page.getByRole('status').filter({ hasText: 'output schema' })).toBeVisible();
  await calls.last().click();
  const card = region(page, 'Did this happen?');
  await expect(card).toContainText('was revoked');
  await expectAccessible(page);
  await button(card, 'Mark as failed').click();
  await expect(page.getByRole('status').filter({ hasText: 'Its outcome was unknown' })).toContainText('was revoked');
  await model.close();
});
