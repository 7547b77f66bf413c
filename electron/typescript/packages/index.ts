// Gets a locked package's files: from our cache, else from npm's, else from the registry. Each is checked by its hash.
import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { Failure } from '#shared/failure';
import { formatBytes } from '#shared/format-bytes';
import type { BuildOptions } from '#shared/formats/format';
import { textAt } from '#shared/formats/typescript/lock/lock';
import { labelOf, type Package } from '#shared/formats/typescript/lock/reach';
import { MANIFEST } from '#shared/formats/typescript/modules';
import type { Foundation } from '../../foundation';
import { type PackageFiles, unpack } from './archive';
import { openCache } from './cache';
import { download, type Registry } from './registry';
import { manifestAt } from './resolve';
import { type NpmSettings, readNpmSettings } from './settings';

export type InstallerSetup = Pick<Foundation, 'home' | 'env'> & Pick<Registry, 'http'>;
export type Install = (wanted: Package) => Promise<PackageFiles>;

const AT_ONCE = 8;

/** It holds what it has read, so make one for each bundle. */
export function createInstaller({ home, env, http }: InstallerSetup, { onOutput, signal }: BuildOptions): Install {
  const cache = openCache(home, 'packages');
  const limit = pLimit(AT_ONCE);
  const started = new Map<string, Promise<PackageFiles>>();
  let settings: NpmSettings | undefined;

  async function fetchArchive(wanted: Package): Promise<Buffer> {
    settings ??= readNpmSettings(env);
    const label = labelOf(wanted);
    const kept = await readFile(inNpmCache(settings, wanted)).catch(() => undefined);
    if (isIntact(kept, wanted)) {
      onOutput?.(`Installing ${label} from npm's cache\n`);
      return kept;
    }
    onOutput?.(`Installing ${label}\n`);
    const archive: Buffer = await download({ http, settings }, wanted, signal);
    const size = formatBytes(archive.length);
    if (isIntact(archive, wanted)) return archive;
    const what = `What the registry sent for ${label} (${size}) does not have the integrity hash in the lock file`;
    throw new Failure('integrity_mismatch', `${what}, and was not used. Find out which of the two has changed.`);
  }

  async function install(wanted: Package): Promise<PackageFiles> {
    signal?.throwIfAborted();
    const name = `${wanted.integrity.algorithm}-${hexOf(wanted)}.tgz`;
    const cached = await cache.read(name);
    const archive = isIntact(cached, wanted) ? cached : await fetchArchive(wanted);
    const files = await unpack(labelOf(wanted), archive);
    requireSamePackage(wanted, files);
    if (archive !== cached) await cache.write(name, archive);
    return files;
  }

  return (wanted) => {
    const key = `${labelOf(wanted)} ${wanted.integrity.digest}`;
    const files = started.get(key) ?? limit(install, wanted);
    started.set(key, files);
    return files;
  };
}

const hexOf = ({ integrity }: Package): string => Buffer.from(integrity.digest, 'base64').toString('hex');

const isIntact = (archive: Buffer | undefined, wanted: Package): archive is Buffer =>
  archive !== undefined && hash(wanted.integrity.algorithm, archive) === hexOf(wanted);

function inNpmCache({ cache }: NpmSettings, wanted: Package): string {
  const hex = hexOf(wanted);
  return join(
    cache,
    '_cacache',
    'content-v2',
    wanted.integrity.algorithm,
    hex.slice(0, 2),
    hex.slice(2, 4),
    hex.slice(4),
  );
}

/** A cache is asked by hash alone, so a lock could pass off one package under the name that a person authorized. */
function requireSamePackage(wanted: Package, files: PackageFiles): void {
  const manifest = manifestAt(files, '');
  const [name = `no ${MANIFEST}`, version = ''] = [textAt(manifest, 'name'), textAt(manifest, 'version')];
  // A registry tidies a version such as v1.0.0+build.
  const numbers = (text: string): string | undefined => /\d+\.\d+\.\d+/.exec(text)?.[0];
  if (name.toLowerCase() === wanted.name.toLowerCase() && numbers(version) === numbers(wanted.version)) return;
  const held = `${name} ${version}`.trim();
  throw new Failure('bad_package', `The lock file's hash for ${labelOf(wanted)} is that of an archive with ${held}.`);
}
