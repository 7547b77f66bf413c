// Answers every import and gives every file, so that esbuild reads nothing from the disk.
import { join } from 'node:path';
import type { Loader, OnLoadArgs, OnLoadResult, OnResolveArgs, OnResolveResult, Plugin } from 'esbuild';
import { Failure } from '#shared/failure';
import type { ProgramSource } from '#shared/formats/format';
import { PROGRAM_MODULE } from '#shared/formats/typescript/built';
import { PROGRAM_LIBRARY, TEST_LIBRARY } from '#shared/formats/typescript/exports';
import { isRelative, resolveImport } from '#shared/formats/typescript/modules';
import { hasSideEffects, isEsModule } from '../packages/resolve';
import type { LockedPackages } from './locked';
import type { Lack, PackageFile } from './package-modules';

/** esbuild calls a module by its namespace, a colon and its path. */
export const AUTHORED = 'source';
const PACKAGED = 'package';
const MADE_UP = 'stand-in';
const NAMESPACE = new RegExp(`^(${AUTHORED}|${MADE_UP}):`);

/** Only the last such comment counts, and one in the file could name a map on the disk. */
const NO_MAP = '\n//# sourceMappingURL=none:\n';

/** esbuild looks on the disk for what `require('./' + name)` could mean. No folder can lie under a file. */
const NOWHERE = join(process.execPath, 'x/'.repeat(32));

/** Spares most files the parser. */
const COMPUTED_NAME = /\b(require|import)\(\s*(\/\*.*?\*\/\s*)?(['"]\.[^'"\n]*['"]\s*\+|`\.[^`\n]*\$\{)/;

export interface Modules {
  plugin: Plugin;
  /** By esbuild's name for the module. */
  packaged: Map<string, PackageFile & { name: string }>;
  /** Imports in packages that have no file, by the path that is left in their place. */
  lacks: Map<string, Lack & { from: PackageFile }>;
  /** What people call the module that esbuild calls so. */
  nameOf(module: string): string;
}

/** Without `packages`, an import of one is left as it is, with a warning whose text is its specifier. */
export function createModules(source: ProgramSource, file: string, packages?: LockedPackages): Modules {
  const packaged: Modules['packaged'] = new Map();
  const lacks: Modules['lacks'] = new Map();

  async function resolve({ path, namespace, importer, kind }: OnResolveArgs): Promise<OnResolveResult> {
    if (kind === 'entry-point') return { namespace: AUTHORED, path: file };
    if (path === PROGRAM_LIBRARY || path === TEST_LIBRARY) return { external: true };
    const way = kind === 'require-call' ? 'require' : 'import';
    const from = packaged.get(`${namespace}:${importer}`);
    if (!from && isRelative(path)) return resolveAuthored(importer, path);
    if (!from && way === 'require') {
      throw new Failure('bad_import', `A package cannot be loaded with require. Import "${path}" instead.`);
    }
    if (!packages) return { external: true, warnings: [{ text: path }] };
    const found = await (from ? packages.follow(from, path, way) : packages.resolve(path));
    if (found === 'empty') return { namespace: MADE_UP, path: 'empty' };
    if (!('message' in found)) return admit(found, packages.nameOf(found));
    if (!from) throw new Failure(found.code, found.message);
    const mark = `${from.name}#${path}`;
    lacks.set(mark, { ...found, from });
    if (kind === 'import-statement') return { path: mark, external: true, sideEffects: false };
    // Packages try for what may be missing, so this fails only if it is reached, as it would in Node.
    return { path: mark, namespace: MADE_UP };
  }

  function resolveAuthored(importer: string, specifier: string): OnResolveResult {
    const key = resolveImport(source, importer, specifier);
    if (key === undefined) throw new Failure('unresolved_import', `There is no file "${specifier}" to import.`);
    if (key === source.entry && key !== file) return { path: PROGRAM_MODULE, external: true };
    return { namespace: AUTHORED, path: key };
  }

  function admit(found: PackageFile, name: string): OnResolveResult {
    // Only this extension tells esbuild to import CommonJS as Node does.
    const path = isEsModule(found.files, found.path) ? `${name}.mjs` : name;
    packaged.set(`${PACKAGED}:${path}`, { ...found, name });
    return { namespace: PACKAGED, path, sideEffects: hasSideEffects(found.files, found.path) };
  }

  async function load({ namespace, path }: OnLoadArgs): Promise<OnLoadResult> {
    if (namespace === MADE_UP) return { contents: standInFor(lacks.get(path)) };
    const inPackage = packaged.get(`${namespace}:${path}`);
    const bytes = inPackage ? inPackage.files.get(inPackage.path) : source.files.get(path);
    if (!bytes) throw new Failure('unresolved_import', `There is no file ${path}.`);
    const loader = loaderOf(path);
    const text = new TextDecoder().decode(bytes);
    if (loader === 'json') return { loader, contents: text };
    let code = text;
    if (inPackage && COMPUTED_NAME.test(text)) code = (await import('./computed-names')).withHiddenNames(path, text);
    if (packages && !inPackage && /['"]zod\b/.test(text)) code = (await import('./zod')).withShakableZod(path, text);
    return { loader, resolveDir: NOWHERE, contents: code.includes('sourceMappingURL') ? code + NO_MAP : code };
  }

  const plugin: Plugin = {
    name: 'repertoire',
    setup(build) {
      // An error that is thrown, and not returned, would lose the place of the import.
      build.onResolve({ filter: /^/ }, (args) => resolve(args).catch((detail) => ({ errors: [{ detail }] })));
      build.onLoad({ filter: /^/ }, load);
    },
  };
  const nameOf = (module: string): string => packaged.get(module)?.name ?? module.replace(NAMESPACE, '');
  return { plugin, packaged, lacks, nameOf };
}

function standInFor(lack?: Lack): string {
  if (!lack) return 'module.exports = {};';
  return `throw Object.assign(new Error(${JSON.stringify(lack.message)}), { code: "MODULE_NOT_FOUND" });`;
}

const loaderOf = (path: string): Loader => (/\.[cm]?([jt]sx?|json)$/.exec(path)?.[1] ?? 'js') as Loader;
