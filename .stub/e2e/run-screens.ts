import type { Page } from '@playwright/test';
import type { App } from './fixtures';
import { openForm, runCard } from './screens';

/** A Python program whose entry point returns `work(task)`, as `source` defines it. */
export function pythonProgram(name: string, source: string) {
  const files = {
    'pyproject.toml': `[project]
name = "${name}"
description = "A demo."
keywords = []

[project.entry-points."openprogram.workflows"]
${name} = "workflows.${name}:${name}"
`,
    'README.md': '# Demo\n',
    '__init__.py': `from .workflow import ${name}\n`,
    'workflow.py': `from .steps.work import work\n\ndef ${name}(task):\n    return work(task)\n`,
    'steps/work.py': source,
    'tests/test_workflow.py': `from workflows.${name} import ${name}\n\ndef test_runs():\n    assert ${name}\n`,
  };
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]));
}

/** Runs a program from the chat, and gives its card. `task` goes into the form's first text field. */
export async function startInChat(
  page: Page,
  name: string,
  { task, workdir }: { task?: string; workdir?: string } = {},
) {
  const form = await openForm(page, name);
  if (task) await form.getByRole('textbox').first().fill(task);
  if (workdir) await form.getByLabel('Working folder').fill(workdir);
  await form.getByRole('button', { name: 'Run', exact: true }).click();
  return runCard(page, name).last();
}

export const button = (scope: Pick<Page, 'getByRole'>, name: string) =>
  scope.getByRole('button', { name, exact: true });

export const region = (scope: Pick<Page, 'getByRole'>, name: string) =>
  scope.getByRole('region', { name, exact: true });

/** The title, status and actions of the open page. */
export const pageHeader = (page: Page) => page.locator('main > header');

export const timeline = (page: Page) => page.getByRole('listbox', { name: 'Timeline' });

export const graphNode = (page: Page, name: string) =>
  page.getByRole('figure', { name: 'Graph' }).getByRole('button', { name: new RegExp(`^${name}`) });

export async function openLatestRun(page: Page, name: string) {
  await button(page.getByRole('navigation', { name: 'Main' }), 'Runs').click();
  await page
    .getByRole('list', { name: 'Runs' })
    .getByRole('button', { name: new RegExp(`^${name}`) })
    .first()
    .click();
}

export const listRuns = async (app: App) => (await app.cli(['runs', 'list', '--json'])).json.runs;
