import { findChromium, installNodePackages, run } from '../scripts/setup.mjs';

installNodePackages();
run(process.execPath, 'scripts/build.mjs');
const { build } = await import('esbuild');
await build({
  entryPoints: { main: 'bench/main.ts', probe: 'bench/support/probe.ts' },
  outdir: 'bench/out',
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  logLevel: 'warning',
});
process.env.CHROMIUM_PATH = findChromium() ?? '';
run(process.execPath, 'bench/out/main.js', ...process.argv.slice(2));
