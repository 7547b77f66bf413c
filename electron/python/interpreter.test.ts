import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { networkEnvironment } from '#host/network/variables';
import { pathOnMachineWith } from '#test/bubblewrap';
import { tempFolder } from '#test/files';
import { packageFolder, pythonPort, runPackage } from '#test/python';
import { realPython } from '#test/real-python';
import { toolBench } from '#test/tools';

const PYTHON = realPython();

/** As uv makes one: its Python is reached through a link in some other folder. It holds the module `mine`. */
function virtualEnvironment(folder) {
  const link = join(tempFolder(), 'python3');
  symlinkSync(PYTHON, link);
  execFileSync(link, ['-m', 'venv', '--without-pip', folder]);
  writeFileSync(join(folder, 'lib', readdirSync(join(folder, 'lib'))[0], 'site-packages/mine.py'), 'value = "mine"');
  return join(folder, 'bin/python');
}

test("REPERTOIRE_PYTHON keeps its virtual environment's packages", async () => {
  const python = virtualEnvironment(tempFolder());
  const { host, call } = toolBench({}, { env: { REPERTOIRE_PYTHON: relative('.', python) } });
  expect(await call('execute_code', { code: 'import mine; print(mine.value)' })).toBe('mine\n');
  const program = packageFolder('demo', 'def work(task):\n    return __import__("mine").value\n');
  expect(await runPackage(host, program)).toMatchObject({ output: 'mine' });
  expect((await host.system.doctor())[0].detail).toContain(python);
});

test("a project's own environment works in a command, and cannot have other folders shown", async () => {
  const other = tempFolder({ 'bin/notes': 'private' });
  const files = { 'venv/pyvenv.cfg': `home = ${other}/bin\n` };
  const { call, workdir } = toolBench(files, { env: { PATH: '/usr/bin:/bin' } });
  virtualEnvironment(join(workdir, '.venv'));
  const command = `. .venv/bin/activate; python -c 'import mine; print(mine.value)'; test ! -e '${other}'`;
  expect(await call('bash', { command })).toBe('mine\n');
});

test('the `py` launcher is tried after stubs that only point to the Store', async () => {
  const stub =
    '#!/bin/sh\necho "Python was not found; run without arguments to install from the Microsoft Store" >&2; exit 49';
  const PATH = tempFolder({
    python3: stub,
    python: stub,
    py: `#!/bin/sh\n[ "$1" = -3 ] && shift && exec '${PYTHON}' "$@"`,
  });
  for (const name of readdirSync(PATH)) chmodSync(join(PATH, name), 0o755);
  expect(await pythonPort({ home: tempFolder(), env: { PATH } }).interpreter()).toMatchObject({ executable: PYTHON });
});

test('time zones are installed for a Python that has no data', async () => {
  const REPERTOIRE_PYTHON = virtualEnvironment(tempFolder());
  const env = { ...networkEnvironment(process.env), PYTHONTZPATH: '', REPERTOIRE_PYTHON };
  const { host, call } = toolBench({}, { env });
  const code = 'import zoneinfo; print(zoneinfo.ZoneInfo("Asia/Tokyo"), *zoneinfo.TZPATH)';
  expect(await call('execute_code', { code })).toMatch(/^Asia\/Tokyo .*tzdata.zoneinfo\n$/);
  const work = `from openprogram.programs.tools.data.dates import ZoneInfo, parse_datetime
def work(task):
    return parse_datetime("2027-07-01T12:00").astimezone(ZoneInfo("Europe/Paris")).hour
`;
  expect(await runPackage(host, packageFolder('demo', work))).toMatchObject({ output: 14 });
});

test('doctor finds a sandbox in which a shell starts and Python does not', async () => {
  const { readable } = await pythonPort({ home: tempFolder() }).interpreter();
  const library = readdirSync(join(readable[0], 'lib')).filter((name) => /^python3\.\d+$/.test(name));
  const PATH = pathOnMachineWith(
    Object.fromEntries(library.map((name) => [join(readable[0], 'lib', name), tempFolder()])),
  );
  expect(await pythonPort({ home: tempFolder(), env: { PATH } }).checkSandbox()).toMatchObject({
    ok: false,
    detail: expect.stringContaining('fails in it'),
    remedy: expect.stringContaining('REPERTOIRE_PYTHON'),
  });
});
