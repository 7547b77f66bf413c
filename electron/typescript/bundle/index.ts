import { basename } from 'node:path';
import type { BuildOptions, ProgramSource } from '#shared/formats/format';
import { withoutBuilt } from '#shared/formats/source-paths';
import type { Bundle, TypeScriptPort } from '#shared/formats/typescript/port';
import { dependencies, version } from '../../../package.json';
import { contentDigest, sha256 } from '../../base/digest';
import { unlessAborted } from '../../base/unless-aborted';
import type { InstallerSetup } from '../packages';
import { openCache } from '../packages/cache';

export type BundlerSetup = InstallerSetup;

/** Every edit leaves a bundle behind. One that is removed too soon is only made again. */
const KEEP_DAYS = 30;

/** Once built, this file's name has a hash of its code and of all that it loads, so an update reuses no old bundle. */
const RECIPE = [version, dependencies.esbuild, basename(import.meta.url)];

/** The bundler is loaded only for a source whose bundle is not in the cache. */
export function createBundler(setup: BundlerSetup): TypeScriptPort['bundle'] {
  const cache = openCache(setup.home, 'bundles', KEEP_DAYS);
  const underWay = new Map<string, Promise<unknown>>();

  async function make(name: string, source: ProgramSource, file: string, options: BuildOptions): Promise<Bundle> {
    const cached = unsealed(await cache.read(name));
    if (cached) return cached;
    const bundle = await (await import('./make')).makeBundle(setup, source, file, options);
    await cache.write(name, sealed(bundle));
    return bundle;
  }

  return async (given, file, options) => {
    const source = withoutBuilt(given);
    const name = sha256(JSON.stringify([RECIPE, file, contentDigest(source)]));
    // Runs that start together wait for the first. They do not share its work, which its own cancel may end.
    for (let other = underWay.get(name); other; other = underWay.get(name)) {
      await (options.signal ? unlessAborted(other, options.signal) : other);
    }
    const making = make(name, source, file, options).finally(() => underWay.delete(name));
    underWay.set(name, Promise.allSettled([making]));
    return making;
  };
}

/** A line with the digest of the rest, a line with the map, and then the code. */
function sealed({ code, map }: Bundle): string {
  const content = `${map}\n${code}`;
  return `${sha256(content)}\n${content}`;
}

function unsealed(bytes: Buffer = Buffer.alloc(0)): Bundle | undefined {
  const mapStart = bytes.indexOf('\n') + 1;
  if (bytes.toString('utf8', 0, mapStart - 1) !== sha256(bytes.subarray(mapStart))) return undefined;
  const codeStart = bytes.indexOf('\n', mapStart) + 1;
  return { map: bytes.toString('utf8', mapStart, codeStart - 1), code: bytes.toString('utf8', codeStart) };
}
