import { withoutBuilt } from '#shared/formats/source-paths';
import type { TypeScriptPort } from '#shared/formats/typescript/port';
import type { Foundation } from '../../foundation';

export type BundlerSetup = Pick<Foundation, 'home' | 'env'> & { http: Pick<Foundation['http'], 'fetch'> };

export function createBundler(_setup: BundlerSetup): TypeScriptPort['bundle'] {
  return async (source, file) => (await import('./make')).makeBundle(withoutBuilt(source), file);
}
