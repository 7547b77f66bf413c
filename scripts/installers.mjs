import { run } from './setup.mjs';

// On a CI server the builder makes hard links in place of copies, and a link cannot replace its AppRun with ours.
process.env.USE_HARD_LINKS = 'false';
run(process.execPath, 'scripts/build.mjs');
run(process.execPath, 'node_modules/electron-builder/cli.js', ...process.argv.slice(2));
