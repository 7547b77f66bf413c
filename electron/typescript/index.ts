import type { TypeScriptPort } from '#shared/formats/typescript/port';
import { type BundlerSetup, createBundler } from './bundle';
import type { ThreadOptions } from './vm/messages';

/** Has a thread get ready while the caller does the rest. What goes wrong with it comes up again when a program starts. */
export function warmUp(options?: ThreadOptions): Promise<void> {
  return import('./vm').then(({ warm }) => warm(options)).catch(() => {});
}

/** Loads nothing until it is used. */
export function createTypeScript(setup: BundlerSetup): TypeScriptPort {
  const bundle = createBundler(setup);
  return {
    bundle(source, file, options) {
      // What is bundled is about to run.
      void warmUp();
      return bundle(source, file, options);
    },
    start: async (launch, signal) => (await import('./vm')).start(launch, signal),
  };
}
