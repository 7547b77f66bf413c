// Which file an import means. Reading from disk, validating, bundling and the editor all go by these rules.
import type { ProgramSource } from '../format';
import { climbOf, joinPaths, keyOf, partsOf, placeOf, waysUp } from '../source-paths';

export const MANIFEST = 'package.json';

/** Where a folder has several, the first counts. */
export const LOCK_FILES = ['npm-shrinkwrap.json', 'package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

/** What runs, or what describes it. They differ where `x.js` has `x.d.ts` beside it. */
export type Purpose = 'code' | 'types';

/** For an extension as it is written, those that TypeScript tries: its own, a declaration, then JavaScript. */
const EXTENSIONS: [written: RegExp, own: string[], declaration: string, plain: string[]][] = [
  [/\.(d\.mts|m[jt]s)$/, ['.mts'], '.d.mts', ['.mjs']],
  [/\.(d\.cts|c[jt]s)$/, ['.cts'], '.d.cts', ['.cjs']],
  [/\.[jt]sx$/, ['.tsx', '.ts'], '.d.ts', ['.jsx', '.js']],
  [/(\.d\.ts|\.[jt]s)?$/, ['.ts', '.tsx'], '.d.ts', ['.js', '.jsx']],
];

export const isRelative = (specifier: string): boolean => /^\.\.?($|[/\\])/.test(specifier);

/** The paths that a relative import in the file `from` may mean, the likeliest first. */
export function candidatesFor(from: string, specifier: string, purpose: Purpose): string[] {
  const path = joinPaths(from, '..', specifier);
  const index = withExtensions(joinPaths(path, 'index'), purpose);
  if (/(^|\/)\.{0,2}$/.test(specifier)) return index;
  return [...(path.endsWith('.json') ? [path] : withExtensions(path, purpose)), ...index];
}

function withExtensions(path: string, purpose: Purpose): string[] {
  return EXTENSIONS.filter(([written]) => written.test(path))
    .slice(0, 1)
    .flatMap(([written, own, declaration, plain]) =>
      (purpose === 'types' ? [...own, declaration, ...plain] : [...own, ...plain, declaration]).map(
        (extension) => path.replace(written, '') + extension,
      ),
    );
}

/** The key of the file that a relative import in the file `from` means, when the source holds it. */
export function resolveImport(
  source: ProgramSource,
  from: string,
  specifier: string,
  purpose: Purpose = 'code',
): string | undefined {
  if (!isRelative(specifier)) return undefined;
  return candidatesFor(from, specifier, purpose)
    .map((path) => keyOf(source, placeOf(source, path)))
    .find((key) => source.files.has(key));
}

export type Manifest = {
  /** The key of the nearest package.json. */
  manifest: string;
  /** The key of the nearest lock file, beside it or above. */
  lock?: string;
  /** The manifest's folder as seen from the lock's: empty, or in a workspace a path such as `packages/app`. */
  workspace: string;
};

/** A source that imports no package may hold neither file. */
export function manifestOf({ files, folder }: ProgramSource): Manifest | undefined {
  const folders = partsOf(folder);
  const upwards = waysUp(folders.length);
  const manifest = manifestPaths(upwards).find((key) => files.has(key));
  if (!manifest) return undefined;
  const lock = lockPaths(upwards, manifest).find((key) => files.has(key));
  const between = folders.slice(folders.length - climbOf(lock ?? manifest), folders.length - climbOf(manifest));
  return { manifest, lock, workspace: between.join('/') };
}

export const manifestPaths = (upwards: string[]): string[] => upwards.map((up) => up + MANIFEST);

export const lockPaths = (upwards: string[], manifest: string): string[] =>
  upwards.slice(climbOf(manifest)).flatMap((up) => LOCK_FILES.map((name) => up + name));
