import { installNodePackages, installSandbox } from './setup.mjs';

installNodePackages();
await installSandbox();
// Imported only now, because it needs the packages.
await import('./dev-server.mjs');
