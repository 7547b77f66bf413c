import { findChromium, findOnPath, installNodePackages, installSandbox, installSystemPackage, run } from './setup.mjs';

installNodePackages();
await installSandbox();
if (!findChromium()) {
  if (process.platform === 'linux') await installSystemPackage('chromium', 'for the browser tests');
  else run('npx', 'playwright', 'install', 'chromium');
}
for (const shell of ['zsh', 'fish']) {
  if (!findOnPath(shell)) await installSystemPackage(shell, 'to test completion in it');
}
run(process.execPath, 'scripts/build.mjs');
run('npx', 'vitest', 'run');
run('npx', 'playwright', 'test');
