import {
  findOnPath,
  installChromium,
  installNodePackages,
  installSandbox,
  installSystemPackage,
  run,
} from './setup.mjs';

installNodePackages();
await installSandbox();
await installChromium();
for (const shell of ['zsh', 'fish']) {
  if (!findOnPath(shell)) await installSystemPackage(shell, 'to test completion and start-up files in it');
}
run(process.execPath, 'scripts/build.mjs');
run('npx', 'vitest', 'run');
run('npx', 'playwright', 'test');
