import { spawnSync } from 'node:child_process';
import { chmodSync, closeSync, existsSync, openSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLEAN_ENV, ROOT } from '#test/environment';
import { tempFolder } from '#test/files';
import { colossus } from '#test/programs';
import { toolBench } from '#test/tools';
import { step } from '#test/workflows';

const { username } = userInfo();

test.each([
  ['echo a; echo b > /dev/stdout; echo c > /dev/stderr; cat /dev/stdin; echo d', 'a\nb\nd\n[stderr]\nc\n'],
  ['whoami; echo "$USER" ~; stat -c %U .', `${username}\n${username} /tmp/home\n${username}\n`],
  ['cut -d: -f1,5 /etc/passwd; test ! -e /etc/shadow -a ! -e /etc/ssh', `${username}:\nnobody:\n`],
  ['getent hosts localhost "$(uname -n)" | wc -l', '2\n'],
  ['cat <(echo a) - <<< b; mktemp -p /var/tmp > /dev/null', 'a\nb\n'],
  ['TZ=Asia/Tokyo date -d @0 +%H; readlink /etc/localtime', `09\n${realpathSync('/etc/localtime')}\n`],
  ['cat /etc/fonts/fonts.conf', readFileSync('/etc/fonts/fonts.conf', 'utf8')],
])('%s', async (command, output) => {
  expect(await toolBench().call('bash', { command })).toBe(output);
});

test('Python code can use several processes, and talk to itself on localhost', async () => {
  const code = `import multiprocessing, socket
print(multiprocessing.get_context("fork").Pool(1).map(abs, [-1]), file=open("/dev/stdout", "w"), flush=True)
server = socket.create_server(("localhost", 0))
socket.create_connection(("localhost", server.getsockname()[1]))`;
  expect(await toolBench().call('execute_code', { code })).toBe('[1]\n');
});

test('a command of any length runs as a short one does', async () => {
  const { failure, workdir } = toolBench();
  const text = `${"日本 $HOME \\ '`".repeat(15_000)}\n`;
  const command = `cat > made <<'END'\n${text}END\ncat; read -r line || echo "no input, $# arguments"; exit 7`;
  expect((await failure('bash', { command })).data).toEqual({
    exit_code: 7,
    stdout: 'no input, 0 arguments\n',
    stderr: '',
  });
  expect(readFileSync(join(workdir, 'made'), 'utf8')).toBe(text);
});

test.each([
  [{ argv: ['touch', 'ran', 'é'.repeat(70_000)] }, 'Argument 2 has 140,000 bytes, over the limit of 131,071.'],
  [{ argv: ['touch', 'ran'], env: { BIG: 'x'.repeat(140_000) } }, 'The variable BIG has 140,004 bytes'],
  [{ argv: ['touch', ...Array(9_000).fill('ran')] }, 'has 9,001 arguments'],
  [{ argv: ['touch', ...Array(30).fill('x'.repeat(100_000))] }, 'over the limit of 2,048,000.'],
])('what the system would not start is refused before anyone is asked (%#)', async (args, cause) => {
  const { prepare, workdir } = toolBench();
  await expect(prepare('exec', args)).rejects.toMatchObject({
    code: 'too_large',
    message: expect.stringContaining(cause),
  });
  expect(existsSync(join(workdir, 'ran'))).toBe(false);
});

test('arguments up to those limits are passed', async () => {
  const argv = ['sh', '-c', 'echo $#', 'x'.repeat(131_071), ...Array(8_496).fill('x'.repeat(210))];
  expect(await toolBench().call('exec', { argv })).toMatchObject({ stdout: '8496\n' });
});

test("Rust's toolchains are found, and its credentials are not", async () => {
  const home = tempFolder({
    '.cargo/bin/rustup': '',
    '.cargo/credentials.toml': 'x',
    '.rustup/settings.toml': 'stable',
  });
  const env = { HOME: home, RUSTUP_HOME: undefined, PATH: `${home}/.cargo/bin:/usr/bin:/bin` };
  const command = `cat "$RUSTUP_HOME/settings.toml"; test ! -e '${home}/.cargo/credentials.toml'`;
  expect(await toolBench({}, { env }).call('bash', { command })).toBe('stable');
});

test('a link that one command leaves in the working folder shows the next one nothing', async () => {
  const [other, workdir] = [tempFolder({ notes: 'private' }), tempFolder({ 'env/bin/tool': '' })];
  const env = { PATH: `${workdir}/env/bin:${workdir}/bin:/usr/bin:/bin`, SSL_CERT_DIR: `${workdir}/certs` };
  const { call } = toolBench({}, { workdir, env, isGranted: () => true });
  await call('bash', { command: `for link in env/lib bin certs; do ln -s '${other}' $link; done` });
  expect(await call('bash', { command: `cat '${other}/notes' 2>&- || echo nothing` })).toBe('nothing\n');
});

test('a program that is run through a link in the working folder is shown without its folder', async () => {
  const other = tempFolder({ list: '#!/bin/sh\nls "$1"', notes: 'private' });
  chmodSync(join(other, 'list'), 0o755);
  const { call, workdir } = toolBench();
  symlinkSync(join(other, 'list'), join(workdir, 'file'));
  symlinkSync(other, join(workdir, 'folder'));
  const seenBy = async (program) => (await call('exec', { argv: [program, other] })).stdout;
  expect([await seenBy('./file'), await seenBy('folder/list')]).toEqual(['list\n', 'list\n']);
  expect(await seenBy(join(other, 'list'))).toBe('list\nnotes\n');
});

test('a folder on the PATH stays there when a link in the working folder leads to it', async () => {
  const workdir = tempFolder();
  symlinkSync('/usr', join(workdir, '.nix-profile'));
  const { call } = toolBench({}, { workdir, env: { PATH: `${workdir}/.nix-profile/bin` } });
  expect(await call('bash', { command: 'echo "$PATH"' })).toBe('/usr/bin\n');
});

test('a file that Repertoire was started with is not open to a command', () => {
  const file = openSync(join(tempFolder({ notes: 'private' }), 'notes'), 'r');
  const cwd = tempFolder(colossus('reader', [step.tool('read', 'bash', { command: 'cat > seen <&40; true' })]));
  const args = [join(ROOT, 'out/repertoire.cjs'), 'run', './reader.yaml', '--allow', 'command'];
  const stdio = [...Array(40).fill('ignore'), file];
  spawnSync(process.execPath, args, { cwd, stdio, env: { ...CLEAN_ENV, REPERTOIRE_HOME: tempFolder() } });
  closeSync(file);
  expect(readFileSync(join(cwd, 'seen'), 'utf8')).toBe('');
});
