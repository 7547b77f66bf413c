import { expect, test } from 'vitest';
import { runCli } from '#test/cli';
import { evalHost } from '#test/evals';
import { tempFolder } from '#test/files';
import { typescript } from '#test/programs';

test('an eval prints its table on stdout, fails for a failed check, and takes a verdict', async () => {
  const { host, mock } = await evalHost();
  const cwd = tempFolder({
    ...typescript('asker', "if (task === 'no') throw new Error('Not that.');\nreturn llm(task);"),
    'my cases.yaml': '- {name: greeting, input: "Hi\\e[2J", contains: "one:"}\n- {name: 注文, input: no}',
  });
  const cli = (...args: string[]) => runCli(args, { home: host.home, env: mock.env(), cwd });
  const { exit, stdout } = await cli(
    ...['workflows', 'eval', 'asker.program.ts', '--cases', 'my cases.yaml'],
    ...['--model', 'local/one,local/two'],
  );
  expect(exit).toBe(1);
  expect(
    stdout
      .replace(/\d+\.\d s +/g, '0.1 s  ')
      .replace(/[\d.]+ s$/gm, '0.1 s')
      .replace(/run \w{16}/g, 'run ID'),
  ).toMatchInlineSnapshot(`
    "CASE      COLUMN     RESULT    CHECKS  COST   TIME   OUTPUT
    greeting  local/one  ✓ passed  1/1     $0.10  0.1 s  one: Hi\\x1b[2J
              local/two  ✗ failed  0/1     $0.10  0.1 s  two: Hi\\x1b[2J
    注文      local/one  ✗ error           $0.00  0.1 s  Not that.
              local/two  ✗ error           $0.00  0.1 s  Not that.

    greeting · local/two (run ID)
      ✗ contains: The output does not contain "one:".
      Against local/one:
      @@ -1,1 +1,1 @@
      -one: Hi\\x1b[2J
      +two: Hi\\x1b[2J

    注文 · local/one (run ID)
      ✗ Not that.

    注文 · local/two (run ID)
      ✗ Not that.

    COLUMN     PASSED  COST   MEDIAN TIME
    local/one  1/2     $0.10  0.1 s
    local/two  0/2     $0.10  0.1 s

    1 of 4 passed, 1 failed, 2 errors, $0.20.
    "
  `);

  const [{ id }] = await host.evals.list({});
  expect((await cli('evals', 'verdict', id, 'greeting', '2', 'negative')).stdout).toBe(
    'Recorded negative for greeting · local/two.\n',
  );
  const { json } = await cli('evals', 'show', id, '--json');
  expect(json.rows[1]).toMatchObject({
    case: 'greeting',
    program: 'asker',
    model: 'local/two',
    ok: false,
    verdict: 'negative',
  });
  expect(json.rows[1].diff).toContain('+two: Hi');
  expect((await cli('workflows', 'eval', 'asker.program.ts')).exit).toBe(2);
});
