import type { FileFinder, FileLayout, Position, TakenFile } from '../format';
import { testFileName } from '../scripted/names';
import { candidatesFor, isRelative, LOCK_FILES, lockPaths, manifestPaths } from './modules';

export const PROGRAM_SUFFIX = '.program.ts';

/** `triage` for `triage.program.ts`. */
export const nameOf = (entry: string): string => entry.slice(0, -PROGRAM_SUFFIX.length);

/** `triage.test.ts` for `triage.program.ts`. */
export const testFileOf = (entry: string): string => `${nameOf(entry)}.test.ts`;

/** Not a file, one of our own libraries, or anything with a scheme, such as `node:fs`. */
const namesPackage = (specifier: string): boolean => !/^([./#]|repertoire(\/|$)|[a-z]+:)/i.test(specifier);

const isLock = (path: string): boolean => LOCK_FILES.includes(path.replace(/.*\//, ''));

export const layout: FileLayout = {
  kind: 'file',
  matches: (fileName) => fileName.endsWith(PROGRAM_SUFFIX) && fileName !== PROGRAM_SUFFIX,
  companionsOf: (entry) => [testFileOf(entry), testFileName(entry)],
  imports: {
    accepts: (path) => !/(^|\/)node_modules\//.test(path) && (/\.([cm]?[jt]s|[jt]sx|json)$/.test(path) || isLock(path)),
    isLock,
    follow,
  },
};

async function follow(entry: string, finder: FileFinder): Promise<void> {
  const { importsOf } = await import('./imports');
  // A map's loop also visits what is added meanwhile, each key once, so a cycle of imports ends by itself.
  const reached = new Map<string, string>();
  const reach = (file?: TakenFile): void => void (file && reached.set(file.key, file.text));
  for (const start of [entry, testFileOf(entry)]) reach(await finder.take([start]));
  let usesPackages = false;
  for (const [file, text] of reached) {
    for (const { specifier, typeOnly } of importsOf(file, text)) {
      usesPackages ||= !typeOnly && namesPackage(specifier);
      if (!isRelative(specifier)) continue;
      const at = (): Position => positionOf(file, text, specifier);
      for (const purpose of ['code', 'types'] as const)
        reach(await finder.take(candidatesFor(file, specifier, purpose), at));
    }
  }
  const manifest = usesPackages && (await finder.take(manifestPaths(finder.upwards)));
  if (manifest) await finder.take(lockPaths(finder.upwards, manifest.key));
}

function positionOf(file: string, text: string, specifier: string): Position {
  const written = specifier.replaceAll('\\', '\\\\');
  const start = ["'", '"', '`'].map((quote) => text.indexOf(quote + written + quote)).find((index) => index >= 0);
  const lines = text.slice(0, start ?? 0).split(/\r\n?|\n/);
  return { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
