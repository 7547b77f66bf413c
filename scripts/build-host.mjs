import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

/** zod exports its messages in some fifty languages, which are most of its size and are never shown. */
const withoutZodLocales = {
  name: 'without-zod-locales',
  setup: (bundler) =>
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: 'export {}' })),
};

/** The command line, the shell and the library. Dynamic imports become chunks that load only when used. */
export const HOST_BUNDLE = {
  entryPoints: {
    repertoire: 'electron/cli/bin.ts',
    library: 'electron/library/index.ts',
    'shell/main': 'electron/shell/main.ts',
  },
  outdir: 'out',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  mainFields: ['module', 'main'],
  external: ['electron', '@photostructure/sqlite', '@temporalio/worker'],
  plugins: [withoutZodLocales],
  // Less to parse at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  // Bundled CommonJS packages still call `require` for Node's own modules.
  banner: { js: "import{createRequire as __cr}from'node:module';const require=__cr(import.meta.url);" },
  logLevel: 'warning',
};

const SANDBOX_GLOBALS = './electron/temporal/workflow/globals.ts';

/** What a format loads lazily is its validator, which a worker runs outside the sandbox. */
const withoutLazyModules = {
  name: 'without-lazy-modules',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === 'dynamic-import' ? { path, namespace: 'lazy' } : null,
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, () => ({ contents: '' }));
  },
};

/** The drivers and the engine's calls, for Temporal's sandbox. A worker links this with its own copy of the SDK. */
const WORKFLOW_BUNDLE = {
  entryPoints: ['electron/temporal/workflow/index.ts'],
  outfile: 'out/workflow.js',
  bundle: true,
  format: 'esm',
  external: ['@temporalio/*'],
  inject: [SANDBOX_GLOBALS],
  alias: { 'node:crypto': SANDBOX_GLOBALS },
  plugins: [withoutLazyModules],
  logLevel: 'warning',
};

/** One script that needs no other, since a thread is started from its text. */
const VALIDATOR_BUNDLE = {
  entryPoints: ['electron/validator/entry.ts'],
  outfile: 'out/validator.cjs',
  bundle: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  plugins: [withoutZodLocales],
  logLevel: 'warning',
};

export async function buildHost() {
  await rm('out', { recursive: true, force: true });
  await build(HOST_BUNDLE);
  await build(WORKFLOW_BUNDLE);
  await build(VALIDATOR_BUNDLE);
  await build({
    entryPoints: ['electron/shell/preload.ts'],
    outfile: 'out/shell/preload.cjs',
    bundle: true,
    // A sandboxed preload cannot be a module.
    format: 'cjs',
    external: ['electron'],
    logLevel: 'warning',
  });
}
