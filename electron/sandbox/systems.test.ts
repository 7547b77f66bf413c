import { mkdirSync, symlinkSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { pathOnMachineWith, pathWithOldBubblewrap } from '#test/bubblewrap';
import { tempFolder } from '#test/files';
import { toolBench } from '#test/tools';
import { createSandbox } from '.';
import { bubblewrapRemedy } from './bubblewrap-remedy';
import { seatbelt } from './seatbelt';

test('an older bubblewrap works, and still forbids user namespaces', async () => {
  const { host, call } = toolBench({}, { env: { PATH: pathWithOldBubblewrap() } });
  expect(await host.system.doctor()).toContainEqual(
    expect.objectContaining({ ok: true, detail: 'bubblewrap older than 0.8 works, and Python runs in it' }),
  );
  const code = `import ctypes, errno, platform, subprocess, threading
libc, new_user = ctypes.CDLL(None, use_errno=True), 0x10000000
refusal = lambda result: errno.errorcode[ctypes.get_errno()] if result < 0 else "allowed"
clone = {"x86_64": 56, "aarch64": 220}[platform.machine()]
print(refusal(libc.unshare(new_user)), refusal(libc.syscall(clone, new_user, 0, 0, 0, 0)), refusal(libc.syscall(435, 0, 0)))
threading.Thread(target=subprocess.run, args=[["echo", "threads and children"]]).start()`;
  expect(await call('execute_code', { code })).toBe('EPERM EPERM ENOSYS\nthreads and children\n');
});

test('with an older bubblewrap, everyday commands work and the cap on memory holds the temporary folders', async () => {
  const env = { PATH: pathWithOldBubblewrap(), REPERTOIRE_COMMAND_MEMORY_MIB: '50' };
  const fill = 'for place in /tmp /var/tmp /dev/shm; do head -c 20M /dev/zero > $place/a; done; sleep 10';
  const command = `echo "$(whoami)" > /dev/stderr; getent hosts localhost > /dev/null && ${fill}`;
  expect(await toolBench({}, { env }).failure('bash', { command })).toMatchObject({
    message: expect.stringContaining('limit of 50 MiB of memory'),
    data: { stderr: `${userInfo().username}\n` },
  });
});

test.each([
  ['Fedora', 'etc/pki/tls/certs/ca-bundle.crt', '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem'],
  ['Arch', 'etc/ssl/certs/ca-certificates.crt', '/etc/ca-certificates/extracted/tls-ca-bundle.pem'],
  ['SUSE', 'etc/ssl/ca-bundle.pem', '/var/lib/ca-certificates/ca-bundle.pem'],
  ['NixOS', 'etc/ssl/certs/ca-certificates.crt', '/etc/static/ssl/certs/ca-certificates.crt'],
])("%s's certificates are shown with the network, and its private keys are not", async (_system, link, bundle) => {
  const keys = { 'etc/ssl/private/key': 'key', 'etc/pki/tls/private/key': 'key' };
  const root = tempFolder({ [bundle.slice(1)]: 'bundle', 'var/lib/other': '', ...keys });
  mkdirSync(dirname(join(root, link)), { recursive: true });
  symlinkSync(bundle, join(root, link));
  const PATH = pathOnMachineWith({ '/etc': join(root, 'etc'), '/var/lib': join(root, 'var/lib') });
  const argv = ['/bin/cat', ...[link, ...Object.keys(keys)].map((path) => `/${path}`)];
  const request = { argv, cwd: '/', readable: [], writable: [], env: {}, network: true };
  expect(await text((await createSandbox({ env: { PATH } }).spawn(request)).stdout)).toBe('bundle');
});

test.each([
  ['Unknown option --args', {}, /too old.*0\.8 or later/],
  ['setting up uid map: Permission denied', { 'kernel.apparmor_restrict_unprivileged_userns': '1' }, /^AppArmor/],
  ['setting up uid map: Permission denied', {}, /container/],
  ['No permissions to create new namespace', { 'kernel.unprivileged_userns_clone': '0' }, /userns_clone=1/],
  ['Creating new namespace failed', { 'user.max_user_namespaces': '0' }, /max_user_namespaces=15000/],
])('the remedy for "%s" fits the machine', (complaint, settings, remedy) => {
  expect(bubblewrapRemedy(`bwrap: ${complaint}`, (name) => settings[name])).toMatch(remedy);
});

test('on macOS a command gets a temporary folder and semaphores, and ports only with the network', () => {
  const launch = (network) =>
    seatbelt.launch({ argv: ['ls'], cwd: '/', readable: [], writable: [], env: {}, network }, () => '/T/own').argv;
  const [, , profile, ...rest] = launch(false);
  const parameter = (path) => rest.find((word) => word.endsWith(`=${path}`)).split('=')[0];
  expect(rest).toEqual(expect.arrayContaining(['TMPDIR=/T/own', 'DIRHELPER_USER_DIR_SUFFIX=own']));
  expect(profile).toContain(`file-write* (subpath (param "${parameter('/T/own')}"))`);
  for (const path of ['/opt/local', '/nix/store', '/private/etc/hosts']) {
    expect(profile).toContain(`(allow file-read* file-read-data (subpath (param "${parameter(path)}")))`);
  }
  expect(profile).toContain('(allow ipc-posix-sem)');
  expect(profile).not.toMatch(/\((local|remote) ip/);
  expect(launch(true)[2]).toContain('(allow network-bind network-inbound (local ip))');
});
