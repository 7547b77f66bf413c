import { expect, test } from 'vitest';
import { runCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { colossus } from '#test/programs';
import { step } from '#test/workflows';

test('a run names the files that it attached, and leaves stdout to its result', async () => {
  const program = colossus('sender', [step.tool('send', 'send_file', { path: 'report.txt' })]);
  const place = { home: tempFolder(), cwd: tempFolder({ ...program, 'report.txt': 'Done' }) };
  const path = `${place.cwd}/report.txt`;
  const { stdout, stderr } = await runCli(['run', './sender.yaml'], place);
  expect(stderr).toBe(`File: ${path}\n`);
  expect((await runCli(['run', './sender.yaml', '--json'], place)).json).toMatchObject({
    output: JSON.parse(stdout),
    artifacts: [{ path }],
  });
});
