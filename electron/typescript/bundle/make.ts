import type { BuildFailure, Message, Metafile } from 'esbuild';
import { Failure, messageOf, toFailureRecord } from '#shared/failure';
import type { BuildOptions, Diagnostic, ProgramSource } from '#shared/formats/format';
import type { Bundle } from '#shared/formats/typescript/port';
import { tooLarge } from '../../base/bounded';
import type { InstallerSetup } from '../packages';
import { loadEsbuild, OPTIONS } from './esbuild';
import { withWholeFinally } from './generators';
import { licencesOf } from './licences';
import type { LockedPackages } from './locked';
import { withPlainLoops } from './loops';
import { AUTHORED, createModules, type Modules } from './modules';
import type { PackageFile } from './package-modules';

const MOST_BYTES = 8 * 1024 * 1024;

type Problem = Omit<Diagnostic, 'severity'>;

export async function makeBundle(
  setup: InstallerSetup,
  source: ProgramSource,
  file: string,
  options: BuildOptions,
): Promise<Bundle> {
  let packages: LockedPackages | undefined;
  const modules = createModules(source, file, async () => {
    const { lockedPackagesOf } = await import('./locked');
    packages ??= lockedPackagesOf(setup, source, file, options);
    return packages;
  });

  /** What goes wrong inside a package is shown at the author's import of it. */
  const placeOf = (inside?: PackageFile): Pick<Problem, 'file' | 'line' | 'column'> =>
    (inside && packages?.importOf(inside.owner)) ?? { file, line: 1, column: 1 };

  function problemOf({ text, detail, location }: Message): Problem {
    const { code, message } = detail ? toFailureRecord(detail) : { code: 'build_failed', message: sentenceOf(text) };
    if (!location) return { ...placeOf(), code, message };
    if (location.file.startsWith(`${AUTHORED}:`)) {
      // esbuild counts bytes.
      const column = Buffer.from(location.lineText).toString('utf8', 0, location.column).length + 1;
      return { file: location.file.slice(AUTHORED.length + 1), line: location.line, column, code, message };
    }
    const inside = modules.packaged.get(location.file);
    return { ...placeOf(inside), code, message: detail ? message : `In ${inside?.name}:${location.line}: ${message}` };
  }

  const built = loadEsbuild().build({ ...OPTIONS, entryPoints: [AUTHORED], plugins: [modules.plugin] });
  const { outputFiles, metafile } = await built.catch((error: Partial<BuildFailure>) => {
    options.signal?.throwIfAborted();
    if (!error.errors) throw new Failure('build_failed', `The bundler stopped: ${messageOf(error)}`);
    throw failureOf(error.errors.map(problemOf));
  });
  const { imports, inputs } = metafile.outputs[OPTIONS.outfile] as Metafile['outputs'][string];
  const lacks = imports.flatMap(({ path }) => modules.lacks.get(path) ?? []);
  if (lacks.length > 0) throw failureOf(lacks.map(({ from, ...lack }) => ({ ...placeOf(from), ...lack })));

  const [map = '', code = ''] = ['.map', '.js'].map((end) => outputFiles.find(({ path }) => path.endsWith(end))?.text);
  const used = [...modules.packaged].flatMap(([module, found]) => (inputs[module]?.bytesInOutput ? [found] : []));
  const bundle = { code: withPlainLoops(withWholeFinally(code)) + licencesOf(used), map: withPlainNames(map, modules) };
  const isTooLarge = Object.values(bundle).some((text) => Buffer.byteLength(text) > MOST_BYTES);
  if (isTooLarge) throw tooLarge(`The bundle of ${file}`, MOST_BYTES);
  return bundle;
}

const sentenceOf = (text: string): string => text.replaceAll(`"${AUTHORED}:`, '"').replace(/\.?$/, '.');

/** The first problem gives the code. One fault in a package can show in many of its files, so a place is told once. */
function failureOf(problems: Problem[]): Failure {
  const lines = new Map<string, string>();
  for (const { file, line, column, message } of problems) {
    const place = `${file}:${line}:${column}`;
    if (!lines.has(place)) lines.set(place, `${place}: ${message}`);
  }
  return new Failure(problems[0]?.code ?? 'build_failed', [...lines.values()].join('\n'));
}

function withPlainNames(text: string, { packaged }: Modules): string {
  const map: { sources: string[] } = JSON.parse(text);
  const plain = (module: string): string => packaged.get(module)?.name ?? module.slice(module.indexOf(':') + 1);
  return JSON.stringify({ ...map, sources: map.sources.map(plain) });
}
