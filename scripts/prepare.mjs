// npm runs this before it packs, and when it installs from a Git URL. A global install does so without the build tools.
import { existsSync } from 'node:fs';
import { installNodePackages, run } from './setup.mjs';

if (!existsSync('node_modules/rolldown')) installNodePackages();
run(process.execPath, 'scripts/build.mjs');
