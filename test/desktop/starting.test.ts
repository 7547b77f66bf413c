import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { sandboxRemedy } from '#host/system/chromium-sandbox';
import { CLEAN_ENV, ROOT } from '../environment';
import { tempFolder, writeFiles } from '../files';

const HELPER_ABORT =
  '[77996:0908/150845.938417:FATAL:sandbox/linux/suid/client/setuid_sandbox_host.cc:166] The SUID sandbox helper binary ' +
  "was found, but is not configured correctly. Rather than run without sandboxing I'm aborting now.";

const SUDO = 'note "$*"; [ "$1" != tee ] || note "$(cat)"';

/** A folder of shell scripts. `note` writes a script's arguments, one a line, to the file `noted`. */
function scripts(bodies) {
  const root = tempFolder();
  for (const [path, body] of Object.entries(bodies)) {
    writeFiles(root, { [path]: `#!/bin/sh\nnote() { printf '%s\\n' "$@" >>'${root}/noted'; }\n${body}\n` });
    chmodSync(join(root, path), 0o755);
  }
  return { root, noted: () => readFileSync(join(root, 'noted'), 'utf8').trimEnd().split('\n') };
}

/** `repertoire app`, built, in a clone at `root`. It gives the address at which it falls back to a browser. */
async function openApp(root, env) {
  cpSync(join(ROOT, 'out'), join(root, 'out'), { recursive: true });
  writeFiles(root, { 'dist/index.html': '', 'node_modules/electron/path.txt': 'electron' });
  for (const path of ['resources', 'node_modules/@photostructure']) symlinkSync(join(ROOT, path), join(root, path));
  const child = spawn(process.execPath, [join(root, 'out/repertoire.cjs'), 'app', '--json'], {
    env: { ...CLEAN_ENV, REPERTOIRE_HOME: tempFolder(), PATH: `${root}:${process.env.PATH}`, ...env },
  });
  const stderr = text(child.stderr);
  const stop = () => {
    child.kill();
    return stderr;
  };
  onTestFinished(stop);
  const [line] = await once(createInterface(child.stdout), 'line');
  return { url: JSON.parse(line).url, stop };
}

test('when Electron aborts on its sandbox, the remedy is given, it is not tried without one, and a browser opens', async () => {
  const { root, noted } = scripts({
    'node_modules/electron/dist/electron': `note "$@"; echo "${HELPER_ABORT}" >&2; ulimit -c 0; kill -TRAP $$`,
    'xdg-open': 'note "$@"',
  });
  const { url, stop } = await openApp(root, { DISPLAY: 'none' });
  await expect.poll(noted).toEqual([root, url]);
  const said = await stop();
  expect(said).toContain(HELPER_ABORT);
  expect(said).toContain(sandboxRemedy(HELPER_ABORT, join(root, 'node_modules/electron/dist/electron')));
});

test('on Windows the whole address reaches the browser', async () => {
  const { root, noted } = scripts({ 'Windows\\System32\\WindowsPowerShell\\v1.0\\powershell.exe': 'note "$@"' });
  const asWindows =
    "require('@photostructure/sqlite'); Object.defineProperty(process, 'platform', { value: 'win32' });";
  writeFiles(root, { 'as-windows.cjs': asWindows });
  const { url } = await openApp(root, {
    SYSTEMROOT: join(root, 'Windows'),
    NODE_OPTIONS: `--require "${root}/as-windows.cjs"`,
  });
  await expect.poll(() => Buffer.from(noted().at(-1), 'base64').toString('utf16le')).toContain(`Start '${url}'`);
});

test('the remedies name this Electron, however its folder is spelled', () => {
  const folder = "Ann's [new] $clone";
  const { root, noted } = scripts({ [`${folder}/electron`]: '', sudo: SUDO });
  for (const byAppArmor of [true, false]) {
    const [, commands] = sandboxRemedy(HELPER_ABORT, join(root, folder, 'electron'), byAppArmor).split('\n\n');
    execFileSync('sh', ['-c', commands], { env: { PATH: `${root}:${process.env.PATH}` } });
  }
  expect(noted()).toEqual([
    'tee /etc/apparmor.d/repertoire-electron',
    `abi <abi/4.0>, profile repertoire-electron "${root}/Ann's \\[new\\] $clone/electron" flags=(unconfined) { userns, }`,
    'apparmor_parser -r /etc/apparmor.d/repertoire-electron',
    `chown root ${root}/${folder}/chrome-sandbox`,
    `chmod 4755 ${root}/${folder}/chrome-sandbox`,
  ]);
  expect(sandboxRemedy('Running as root without --no-sandbox is not supported.', '')).toContain('ordinary user');
  expect(sandboxRemedy('Missing X server or $DISPLAY', '')).toBeUndefined();
});

function openAppImage(unshareStatus, env) {
  const { root, noted } = scripts({
    unshare: `exit ${unshareStatus}`,
    'repertoire-app': 'note app "$@"',
    'xdg-open': 'note "$(cat "$1")"',
  });
  cpSync(join(ROOT, 'scripts/AppRun'), join(root, 'AppRun'));
  const { status } = spawnSync(join(root, 'AppRun'), ['--lang=a b'], {
    env: { PATH: `${root}:${process.env.PATH}`, HOME: root, ...env },
  });
  return { status, seen: noted() };
}

test('where user namespaces are allowed, the AppImage starts the app with no further flag', () => {
  expect(openAppImage(0)).toEqual({ status: 0, seen: ['app', '--lang=a b'] });
});

test('where they are not, a double-click shows commands that allow this AppImage, however it is spelled', () => {
  const { status, seen } = openAppImage(1, { DISPLAY: 'none', APPIMAGE: "/home/Ann's [new] $apps/R.AppImage" });
  expect([status, seen[0]]).toEqual([1, expect.stringContaining('Install the .deb')]);
  const { root, noted } = scripts({ sudo: SUDO });
  execFileSync('sh', ['-c', seen.slice(-2).join('\n')], { env: { PATH: `${root}:${process.env.PATH}` } });
  expect(noted()).toEqual([
    'tee /etc/apparmor.d/repertoire-appimage',
    `abi <abi/4.0>, profile repertoire-appimage "/home/Ann's \\[new\\] $apps/R.AppImage" flags=(unconfined) { userns, }`,
    'apparmor_parser -r /etc/apparmor.d/repertoire-appimage',
  ]);
});
