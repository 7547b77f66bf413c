import { relative, resolve } from 'node:path';
import { transform } from 'esbuild';

const RUN_ASYNC = resolve('guest/core/async.ts');

/**
 * The scope of a call follows `then`, and QuickJS's own `await` does not call that. Unlike a program, guest/ must not
 * await in the head of a `for…of`: see electron/typescript/bundle/loops.ts.
 */
const lowerAsync = {
  name: 'lower-async',
  transform: {
    filter: { code: /\basync\b/ },
    async handler(source, id) {
      const loader = id.endsWith('.ts') ? 'ts' : 'js';
      const supported = { 'async-await': false, 'async-generator': false, 'for-await': false };
      const { code } = await transform(source, { loader, supported, sourcefile: id });
      return { code: code.replaceAll('__async(', '__runAsync('), moduleType: 'js' };
    },
  },
};

/** QuickJS parses slowly, so each file that guest/ requires is left out of the script that requires it. */
const splitAtRequire = {
  name: 'split-at-require',
  async resolveId(specifier, importer, { kind }) {
    if (kind !== 'require-call' || importer.includes('node_modules')) return null;
    const found = await this.resolve(specifier, importer);
    if (!found) this.error(`${importer} requires ${specifier}, which does not exist.`);
    const fileName = `${relative('guest', found.id).replace(/\.ts$/, '').replace(/[\\/]/g, '-')}.js`;
    this.emitFile({ type: 'chunk', id: found.id, fileName, preserveSignature: 'allow-extension' });
    return { id: `./${fileName}`, external: 'absolute' };
  },
};

/** What runs inside QuickJS. */
export const GUEST_BUNDLE = {
  input: 'guest/main.ts',
  platform: 'neutral',
  resolve: { mainFields: ['browser', 'module', 'main'] },
  preserveEntrySignatures: 'allow-extension',
  plugins: [lowerAsync, splitAtRequire],
  transform: { target: 'es2023', inject: { __runAsync: [RUN_ASYNC, 'runAsync'] } },
  output: {
    format: 'cjs',
    strict: true,
    dir: 'out/guest',
    chunkFileNames: 'shared-[hash].js',
    // A program can see the names of classes and functions.
    keepNames: true,
    minify: true,
  },
};
