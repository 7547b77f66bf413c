import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openHost } from '#host/library/host';
import { idleGrants } from '#shared/abilities';
import { runCli } from '#test/cli';
import { CLEAN_ENV, ROOT } from '#test/environment';
import { tempFolder } from '#test/files';
import { colossus } from '#test/programs';
import { requestFor } from '#test/runs';
import { step } from '#test/workflows';

const PROGRAM = colossus('builder', [step.tool('build', 'bash', { command: 'true' })]);
const WARNING =
  /Allowing network does nothing, because builder does not have that ability\. Its commands get no network/;

test('only the grants beyond a program’s abilities are named', () => {
  expect(idleGrants('a', ['command'], ['command'])).toBeUndefined();
  expect(idleGrants('a', ['read'], ['network', 'read', 'write', 'write'])).toBe(
    'Allowing write and network does nothing, because a does not have those abilities.',
  );
});

test('run, rerun and a new trigger warn of such a grant, and go on', async () => {
  const place = { home: tempFolder(), cwd: tempFolder(PROGRAM) };
  const allow = ['--allow', 'command,network', '--json'];
  const first = await runCli(['run', './builder.yaml', ...allow], place);
  const again = await runCli(['runs', 'rerun', first.json.run_id, ...allow], place);
  for (const result of [first, again])
    expect(result).toMatchObject({ exit: 0, stderr: expect.stringMatching(WARNING) });
  const schedule = ['schedule', 'create', 'daily', 'csv_check', '--every', '24h', '--inputs', '{"task": "a.csv"}'];
  const { json } = await runCli([...schedule, ...allow], place);
  expect(json.warning).toContain('Allowing command and network does nothing');
});

test('so does the library', async () => {
  const warnings = [];
  const options = { inMemory: true, env: CLEAN_ENV, onWarning: (message) => warnings.push(message) };
  const host = openHost(join(ROOT, 'resources'), options);
  onTestFinished(host.close);
  expect((await host.run(requestFor(PROGRAM, { allow: ['command', 'network'] }))).status).toBe('completed');
  expect(warnings).toEqual([expect.stringMatching(WARNING)]);
});
