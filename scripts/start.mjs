import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { installNodePackages, run } from './setup.mjs';

const DOWNLOAD_PATIENCE_MS = 180_000;

installNodePackages();
if (!existsSync('node_modules/electron/path.txt')) {
  console.log('Fetching Electron…');
  // If this fails, the command below says so and serves the app to a browser.
  spawnSync(process.execPath, ['node_modules/electron/install.js'], { stdio: 'ignore', timeout: DOWNLOAD_PATIENCE_MS });
}
console.log('Building…');
run(process.execPath, 'scripts/build.mjs');
run(process.execPath, 'out/repertoire.cjs', ...process.argv.slice(2));
