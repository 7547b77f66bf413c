import { installNodePackages, run } from './setup.mjs';

installNodePackages();
const { buildHost } = await import('./build-host.mjs');
await buildHost();
run(process.execPath, 'scripts/live/check.mjs', ...process.argv.slice(2));
