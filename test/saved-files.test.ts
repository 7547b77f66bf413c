import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, finish } from './catalog';
import { ROOT } from './environment';
import { tempFolder } from './files';
import { hostWithModel } from './mock-provider-fixture';

const STARTERS = join(ROOT, 'resources/starters');

const asIs = (text) => text;
const onWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

function savedStarters(save) {
  const paths = readdirSync(STARTERS, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.pyc'))
    .map(({ parentPath, name }) => join(parentPath, name));
  const files = paths.map((path) => [relative(STARTERS, path), save(readFileSync(path, 'utf8'))]);
  return tempFolder({ ...Object.fromEntries(files), 'orders.csv': save('id,name\n1,Zoë\n'), 'plan.md': 'Grow.' });
}

test.each([
  ['csv_check', { task: 'orders.csv' }, 'completed'],
  ['link_check.program.ts', {}, 'completed'],
  ['support_triage.oaf', { ticket: 'Help' }, 'completed'],
  ['repo_preflight.yaml', {}, 'waiting'],
  ['document_review/document_review.process.json', { document: 'plan.md', notes: 'notes.md' }, 'waiting'],
])('%s does the same with a byte-order mark and CRLF in every file', async (entry, input, status) => {
  const { host, mock } = await hostWithModel(() => '{"category": "bug", "urgency": 5, "approved": true}');

  async function outcome(save) {
    const workdir = savedStarters(save);
    commitAll(workdir);
    const path = join(workdir, entry);
    const { events } = await finish(host.authoring.test({ path }));
    const run = await host.runs.settled((await host.runs.start({ program: { path }, input, workdir })).id);
    const prompts = mock.requests.splice(0).map(({ raw }) => raw);
    return {
      diagnostics: events.at(-1).validation.diagnostics,
      status: run.status,
      output: run.output,
      prompts: prompts.sort(),
    };
  }

  const clean = await outcome(asIs);
  expect(clean).toMatchObject({ diagnostics: [], status });
  expect(await outcome(onWindows)).toEqual(clean);
});
