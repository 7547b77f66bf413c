import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { suppliedGlobals } from './globals';

// To the service, the build's folder is the root, so these names are also paths in it.
export const STANDARD_LIBRARY = '/language/lib.es2025.d.ts';
const WEB_LIBRARY = '/language/lib.webworker.d.ts';

/** The declarations that the package ships, by the module that each describes. */
export const LIBRARIES: ReadonlyMap<string, string> = new Map([
  ['repertoire/program', '/types/program.d.ts'],
  ['repertoire/test', '/types/test.d.ts'],
]);

/** Made from the web's library when it is first read. */
export const GLOBALS = '/globals.d.ts';

const BUILD = dirname(createRequire(import.meta.url).resolve('#out/repertoire.cjs'));

let globals: string | undefined;

export function readDeclaration(name: string): string | undefined {
  if (name === GLOBALS) {
    globals ??= suppliedGlobals(readFileSync(join(BUILD, WEB_LIBRARY), 'utf8'));
    return globals;
  }
  const path = join(BUILD, name);
  return /^\/(language|types)\/[\w.]+\.d\.ts$/.test(name) && existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}
