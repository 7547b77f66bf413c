import { once } from 'node:events';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { catalogHost, finish, git, testedWorkflow } from '#test/catalog';
import { runCli, spawnCli } from '#test/cli';
import { tempFolder } from '#test/files';

/** Every lasting change of a publish is a rename, so dying just after the Nth visits each state that it can leave. */
const DIE_AFTER_RENAME = `
import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
const { rename } = fs;
let left = Number(process.env.RENAMES);
fs.rename = async (...paths) => {
  await rename(...paths);
  if (--left === 0) process.kill(process.pid, 'SIGKILL');
};
syncBuiltinESMExports();
`;

const authored = (value: string) => join(tempFolder(testedWorkflow('a', value)), 'a.yaml');

async function homeWith(value?: string) {
  const host = catalogHost();
  if (value) await finish(host.authoring.publish({ path: authored(value) }));
  await host.close();
  return host.home;
}

/** What the next process finds, having checked that the catalog and the repository agree. */
async function published(home: string) {
  const host = catalogHost({ home });
  const [program] = (await host.catalog.settled()).listing.programs;
  const repository = join(home, 'programs/workflow/a');
  expect(existsSync(repository)).toBe(program !== undefined);
  if (program) {
    expect(git(repository, 'fsck', '--strict', '--no-dangling') + git(repository, 'status', '--porcelain')).toBe('');
    expect(git(repository, 'rev-parse', 'HEAD')).toBe(program.revision);
    expect(readFileSync(join(repository, 'a.yaml'), 'utf8')).toContain(program.summary);
  }
  return { host, summary: program?.summary };
}

test.each([
  ['a first publish', undefined],
  ['a replacement', 'old'],
])('killing %s at any point leaves the old state or the new', async (_, before) => {
  const template = await homeWith(before);
  const path = authored('new');
  const preload = pathToFileURL(join(tempFolder({ 'die.mjs': DIE_AFTER_RENAME }), 'die.mjs'));
  const outcomes = new Set<string | undefined>();
  for (let renames = 1; ; renames++) {
    const home = tempFolder();
    cpSync(template, home, { recursive: true });
    const env = { NODE_OPTIONS: `--import=${preload}`, RENAMES: String(renames) };
    const [, signal] = await once(
      spawnCli(['workflows', 'publish', path, ...(before ? ['--replace'] : [])], { home, env }),
      'exit',
    );
    if (signal !== 'SIGKILL') break;

    const { host, summary } = await published(home);
    outcomes.add(summary);
    await finish(host.authoring.publish({ path: authored('next'), replace: summary !== undefined }));
    await host.close();
  }
  expect([...outcomes]).toEqual([before && `Says ${before}`, 'Says new']);
});

test.each([
  ['first publishes', undefined],
  ['replacements', 'old'],
])('of racing %s, exactly one wins', async (_, before) => {
  const home = await homeWith(before);
  const head = before && git(join(home, 'programs/workflow/a'), 'rev-parse', 'HEAD');
  const flags = head ? ['--replace', '--expected-revision', head] : [];
  const values = ['x', 'y', 'z'];
  const results = await Promise.all(
    values.map((value) => runCli(['workflows', 'publish', authored(value), '--json', ...flags], { home })),
  );

  const loss = head ? 'revision_moved' : 'destination_exists';
  expect(results.map(({ json }) => json.code).sort()).toEqual([loss, loss, undefined]);
  expect((await published(home)).summary).toBe(`Says ${values[results.findIndex(({ json }) => json.ok)]}`);
});
