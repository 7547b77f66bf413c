// Runs before any package is installed, so it imports from Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline/promises';

/** Runs a command in view of the user, and ends this script if it fails. */
export function run(command, ...args) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === 'win32' && ['npm', 'npx'].includes(command);
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', shell });
  if (error) console.error(`${command} could not be started: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** The first of these programs that is on PATH. It needs the packages, so call it after `installNodePackages`. */
export function findOnPath(...names) {
  const which = createRequire(import.meta.url)('which');
  return names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
}

export function installNodePackages() {
  const installed = 'node_modules/.package-lock.json';
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync('package-lock.json').mtimeMs) return;
  // An `npm install --global` or `--omit=dev` that is preparing this package passes its settings down.
  const here = ['--global=false', '--prefix=.', '--include=dev'];
  // No package needs its install script: native code comes prebuilt.
  run('npm', 'ci', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund', ...here);
}

const PACKAGE_MANAGERS = {
  'apt-get': (name) => `apt-get update && apt-get install -y ${name}`,
  dnf: (name) => `dnf install -y ${name}`,
  pacman: (name) => `pacman -S --needed --noconfirm ${name}`,
  zypper: (name) => `zypper install -y ${name}`,
};

/** Installs a Linux package: at once as root, and otherwise after showing the command and asking. */
export async function installSystemPackage(name, purpose) {
  console.log(`${name} is needed ${purpose}.`);
  const manager = Object.keys(PACKAGE_MANAGERS).find((candidate) => findOnPath(candidate));
  if (!manager) return console.log('Install it with your package manager.');
  const command = PACKAGE_MANAGERS[manager](name);
  if (process.getuid?.() === 0) return void spawnSync('sh', ['-c', command], { stdio: 'inherit' });

  console.log(`This installs it:\n\n    sudo sh -c '${command}'\n`);
  if (!process.stdin.isTTY) return;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question('Run it now? [y/N] ');
  terminal.close();
  if (/^y/i.test(answer)) spawnSync('sudo', ['sh', '-c', command], { stdio: 'inherit' });
}

export async function installSandbox() {
  if (process.platform === 'linux' && !findOnPath('bwrap'))
    await installSystemPackage('bubblewrap', 'to sandbox programs');
}

/** The browser for the journeys: a setting, or one on PATH. Without either, Playwright's own is used. */
export function findChromium() {
  return process.env.CHROMIUM_PATH || findOnPath('chromium', 'google-chrome', 'chromium-browser');
}

export async function installChromium() {
  if (findChromium()) return;
  if (process.platform === 'linux') await installSystemPackage('chromium', 'for the browser tests');
  else run('npx', 'playwright', 'install', 'chromium');
}
