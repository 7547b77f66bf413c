import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { testHost } from '#test/host';
import { startMockProvider } from '#test/mock-provider';
import { colossus } from '#test/programs';
import { programPath } from '#test/runs';
import { step } from '#test/workflows';

const ask = (id) => ({ id, type: 'agent', prompt: `${id}?` });

test('the command line says what was spent, and one answer serves all the requests that wait at a cap', async () => {
  const mock = await startMockProvider(() => ({ text: 'Hi', usage: { input: 100_000, output: 0 } }));
  onTestFinished(mock.close);
  const { home, runs } = testHost();
  const options = { home, cwd: tempFolder(), env: mock.env('openai') };
  const path = programPath(colossus('fan', [ask('a'), step.parallel('both', 2, [ask('b')], [ask('c')])]));
  await runCli(['settings', 'caps', 'set', path, '0.25'], options);

  const { stdout, stderr } = await runCli(['run', path], options);
  const [{ id }] = await runs.list({});
  expect(stdout + stderr).toContain(`fan has reached its spending cap. Spend $0.25 more?
This run of fan has spent $0.25, and the program's cap is $0.25 a run.
→ repertoire runs answer ${id} once|deny`);
  const { json } = await runCli(['runs', 'answer', id, 'deny', '--json'], options);
  expect([json.status, json.code, mock.requests.length]).toEqual(['failed', 'denied', 1]);
});
