import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '#test/cli';
import { tempFolder } from '#test/files';
import { onTerminal } from '#test/terminal';

const ORDER = `import { approve } from 'repertoire/program';

/** Place an order. */
export default async function ({ id, size = 'small', tags, due }: {
  /** Its number */
  id: bigint;
  size?: 'small' | 'large';
  tags?: string[];
  due?: Date | null;
}) {
  console.log('placing');
  return (await approve('Place it?')) && { next: id + 1n, size, year: due?.getUTCFullYear() };
}`;

/** On a machine that has no Python, bubblewrap or Git. */
function shell(files = {}) {
  const options = { home: tempFolder(), cwd: tempFolder(files), env: { PATH: tempFolder() } };
  return { ...options, run: (line, ...more) => runCli([...line.split(' '), ...more], options) };
}

test('a new program is in TypeScript, and is tested and published with nothing but Node', async () => {
  const { run, cwd } = shell({ 'my work/notes.txt': '' });
  const { stdout } = await run('workflows new tidy --dir', 'my work');
  expect(stdout).toContain("Next: repertoire workflows test 'my work/tidy.program.ts'");
  const [published, misnamed, folder, doctor] = await Promise.all([
    run('workflows publish --json', 'my work/tidy.program.ts'),
    run('workflows validate', 'my work/tidy.test.ts'),
    run('workflows validate', 'my work'),
    run('doctor'),
  ]);
  expect(published.json).toMatchObject({ ok: true, format: 'typescript', tested: true });
  expect(misnamed.stderr).toContain('It holds the tests of tidy.program.ts');
  expect(folder.stderr).toContain('Name a program in it, such as tidy.program.ts.');
  expect(doctor.stdout + doctor.stderr).toContain('The rest works without it.');
  const { json } = await run('workflows types --json new');
  expect(json.files[0]).toBe(join(cwd, 'new', 'repertoire.d.ts'));
});

test('a program shows its fields, refuses a misspelt one, and keeps its values while it waits', async () => {
  const { run } = shell({ 'order.program.ts': ORDER });
  await run('workflows register order.program.ts');
  const [shown, misspelt, started] = await Promise.all([
    run('workflows show order'),
    run('run order --json --inputs', '{"id": 1, "sise": "large"}'),
    run('run order --json --inputs', '{"id": 18446744073709551616, "due": "2030-03-14"}'),
  ]);
  expect(shown.stdout.split('\n').slice(-6, -1)).toEqual([
    'INPUT  TYPE',
    'id     integer            required         Its number',
    'size   "small" | "large"  default "small"',
    'tags   list of text       optional',
    'due    date-time | null   optional',
  ]);
  expect(misspelt.json).toMatchObject({ status: 'rejected', error: expect.stringContaining('Did you mean "size"?') });
  expect([misspelt.exit, started.exit]).toEqual([1, 3]);
  const { stdout } = await run(`runs answer ${started.json.run_id} true --json`);
  expect(stdout).toContain('"output":{"next":18446744073709551617,"size":"small","year":2030}');
  expect((await run(`runs show ${started.json.run_id}`)).stdout).toContain('\n│ placing\n');
});

test('on a terminal, a run asks in place and shows what it printed', async () => {
  const args = ['run', 'order.program.ts', '--inputs', '{"id": 1}'];
  const { type, screen, exit } = onTerminal(args, {
    home: tempFolder(),
    cwd: tempFolder({ 'order.program.ts': ORDER }),
  });
  await type('Approve?', 'y\r');
  expect([await exit, screen()]).toEqual([0, expect.stringMatching(/│ placing\s+\{\s+"next": 2/)]);
});

test('a failure is said once, above its place', async () => {
  const { run } = shell({ 'bad.program.ts': "export default () => {\n  throw new Error('No stock.');\n};" });
  expect((await run('run bad.program.ts --json')).json.error).toMatch(/^No stock\.\n {4}at .*bad\.program\.ts:2:/);
});
