// The editor's language service, which a thread of its own loads on first use.
import { copyFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';

const LIB = 'node_modules/typescript/lib';
const OUT = 'out/language';

/** The language's own declarations, and the web's, from which the service takes the globals that a program has. */
const DECLARATIONS = /^lib\.(es(?!next)(?!.*\.full\.).*|decorators.*|webworker)\.d\.ts$/;

export async function buildLanguage() {
  await build({
    entryPoints: ['electron/typescript/language/entry.ts'],
    outfile: join(OUT, 'service.cjs'),
    bundle: true,
    platform: 'node',
    target: 'node20',
    minify: true,
  });
  const names = (await readdir(LIB)).filter((name) => DECLARATIONS.test(name));
  await Promise.all(names.map((name) => copyFile(join(LIB, name), join(OUT, name))));
}
