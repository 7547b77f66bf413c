import { createRequire } from 'node:module';
import type * as esbuild from 'esbuild';

/** esbuild starts a program that lies beside it, which it can do only from outside the packed app's archive. */
export function loadEsbuild(): typeof esbuild {
  const resolver = createRequire(import.meta.url);
  return resolver(resolver.resolve('esbuild').replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked'));
}

/** Nothing here depends on the machine, so a source has the same bundle everywhere. */
export const OPTIONS = {
  bundle: true,
  write: false,
  outfile: 'program.js',
  format: 'esm',
  platform: 'browser',
  target: 'es2023',
  // A call's scope follows `then`, and the engine's own `await` would go round that.
  supported: { 'async-await': false, 'async-generator': false, 'for-await': false },
  // An agent's tool is known by the name of its function.
  keepNames: true,
  define: { 'process.env.NODE_ENV': '"production"', global: 'globalThis' },
  tsconfigRaw: {},
  legalComments: 'eof',
  sourcemap: 'external',
  sourcesContent: false,
  metafile: true,
  logLevel: 'silent',
} satisfies esbuild.BuildOptions;
