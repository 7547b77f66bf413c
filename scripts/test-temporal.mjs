import { installNodePackages, installSandbox, run } from './setup.mjs';

installNodePackages();
await installSandbox();
run('npx', 'vitest', 'run', '--config', 'test/temporal/vitest.config.ts', ...process.argv.slice(2));
