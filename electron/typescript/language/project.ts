import ts from 'typescript';
import type { ProgramSource } from '#shared/formats/format';
import { keyOf, placeOf } from '#shared/formats/source-paths';
import { resolveImport } from '#shared/formats/typescript/modules';
import { GLOBALS, LIBRARIES, readDeclaration, STANDARD_LIBRARY } from './declarations';

/** A place in one of the program's files. */
export type Cursor = { file: string; offset: number };

/** The language service over one program at a time. It sees that program and our declarations, and no disk. */
export interface Project {
  service: ts.LanguageService;
  /** Only the files that differ from the last source's are parsed again. */
  load(source: ProgramSource): void;
  /** The keys of the source's TypeScript files. */
  files(): string[];
  /** What the service calls a file of the source. */
  nameOf(file: string): string;
  textOf(file: string): string;
}

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2025,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  paths: Object.fromEntries([...LIBRARIES].map(([module, name]) => [module, [name]])),
  types: [],
  strict: true,
  // `catch (error) { error.message }` is ordinary code, and runs.
  useUnknownInCatchVariables: false,
  noUncheckedSideEffectImports: false,
  allowJs: true,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  skipLibCheck: true,
  noEmit: true,
};

/** Where the service finds the source. */
export const ROOT = '/program/';
const TYPESCRIPT = /\.[cm]?ts$/;
const EXTENSION = /(\.d)?\.[cm]?ts$|\.([cm]?js|json)$/;

export function createProject(): Project {
  let source: ProgramSource = { entry: '', files: new Map() };
  let texts = new Map<string, string>();

  const nameOf = (file: string): string => ROOT + placeOf(source, file);
  const files = (): string[] => [...source.files.keys()].filter((file) => TYPESCRIPT.test(file));
  const read = (name: string): string | undefined => (name.startsWith(ROOT) ? texts.get(name) : readDeclaration(name));

  /** A package stays unresolved, so that all of it is `any`. */
  function resolve(specifier: string, importer: string): string | undefined {
    if (LIBRARIES.has(specifier)) return LIBRARIES.get(specifier);
    const file = resolveImport(source, keyOf(source, importer.slice(ROOT.length)), specifier, 'types');
    return file && nameOf(file);
  }

  const host: ts.LanguageServiceHost = {
    getCompilationSettings: () => OPTIONS,
    getCurrentDirectory: () => ROOT,
    getDefaultLibFileName: () => STANDARD_LIBRARY,
    getNewLine: () => '\n',
    useCaseSensitiveFileNames: () => true,
    getScriptFileNames: () => [GLOBALS, ...LIBRARIES.values(), ...files().map(nameOf)],
    getScriptVersion: (name) => texts.get(name) ?? '',
    getScriptSnapshot(name) {
      const text = read(name);
      return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
    },
    readFile: read,
    fileExists: (name) => read(name) !== undefined,
    resolveModuleNameLiterals: (literals, importer) =>
      literals.map(({ text }) => {
        const resolvedFileName = resolve(text, importer);
        const extension = resolvedFileName && EXTENSION.exec(resolvedFileName)?.[0];
        return { resolvedModule: resolvedFileName && extension ? { resolvedFileName, extension } : undefined };
      }),
  };

  return {
    service: ts.createLanguageService(host),
    load(next) {
      source = next;
      const decoder = new TextDecoder();
      texts = new Map([...next.files].map(([file, bytes]) => [nameOf(file), decoder.decode(bytes)]));
    },
    files,
    nameOf,
    textOf: (file) => texts.get(nameOf(file)) ?? '',
  };
}
