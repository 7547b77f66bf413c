import { onTestFinished } from 'vitest';
import { createHttp } from '#host/network/index';
import { createBundler } from '#host/typescript/bundle/index';
import { programSource, tempFolder } from './files';
import { startMockRegistry } from './mock-registry';

export const MAIN = 'main.program.ts';

/** The real bundler, with a registry of these packages. `bundle` takes the program's text, or all of its files. */
export async function testBundler(packages = [], { home = tempFolder(), env: more, ...serving } = {}) {
  const registry = await startMockRegistry(packages, serving);
  const env = { ...registry.env, ...(await more?.(registry)) };
  const http = createHttp(env, {});
  onTestFinished(http.close);
  const port = { bundle: createBundler({ home, env, http }) };
  const printed = [];
  function bundle(given, file = MAIN, signal = undefined) {
    const files = { ...registry.files, ...(typeof given === 'string' ? { [MAIN]: given } : given) };
    const source = { ...programSource(MAIN, files), folder: 'src' };
    return port.bundle(source, file, { signal, onOutput: (text) => printed.push(text) });
  }
  return { bundle, port, registry, home, printed };
}

/** Calls a bundle's default export, in Node. It must import nothing. */
export async function outputOf({ code }) {
  return (await import(`data:text/javascript;base64,${Buffer.from(code).toString('base64')}`)).default();
}
