import { findChromium, installNodePackages, run } from '../scripts/setup.mjs';

installNodePackages();
run(process.execPath, 'scripts/build.mjs');
const { build } = await import('rolldown');
await build({
  input: { main: 'bench/main.ts', probe: 'bench/support/probe.ts' },
  // Packages, which are neither paths nor the project's own `#` imports.
  external: (id, _importer, isResolved) => !isResolved && /^[@a-z]/.test(id),
  platform: 'node',
  output: { dir: 'bench/out', cleanDir: true },
});
process.env.CHROMIUM_PATH = findChromium() ?? '';
run(process.execPath, 'bench/out/main.js', ...process.argv.slice(2));
