import type { BuildFailure, BuildResult, Location, Message, Metafile } from 'esbuild';
import { Failure, messageOf, toFailureRecord } from '#shared/failure';
import type { BuildOptions, Diagnostic, Position, ProgramSource } from '#shared/formats/format';
import type { PackageImport } from '#shared/formats/typescript/lock/index';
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
type Joined = Pick<BuildResult<typeof OPTIONS>, 'outputFiles' | 'metafile' | 'warnings'> & { modules: Modules };

/** The author's files are joined first. That tells which packages they import, and finds their faults before any install. */
export async function makeBundle(
  setup: InstallerSetup,
  source: ProgramSource,
  file: string,
  options: BuildOptions,
): Promise<Bundle> {
  const alone = await join(source, file, options);
  const imports = packageImportsIn(alone);
  if (imports.length === 0) return bundleOf(file, alone);
  const packages = (await import('./locked')).lockedPackagesOf(setup, source, imports, options);
  if (packages.diagnostics.length > 0) throw failureOf(packages.diagnostics);
  return bundleOf(file, await join(source, file, options, packages));
}

async function join(
  source: ProgramSource,
  file: string,
  { signal }: BuildOptions,
  packages?: LockedPackages,
): Promise<Joined> {
  const modules = createModules(source, file, packages);

  /** What goes wrong inside a package is shown at the author's import of it. */
  const placeOf = (inside?: PackageFile): Position =>
    (inside && packages?.importOf(inside.owner)) ?? { file, line: 1, column: 1 };

  function problemOf({ text, detail, location }: Message): Problem {
    const { code, message } = detail
      ? toFailureRecord(detail)
      : { code: 'build_failed', message: sentenceOf(text, modules) };
    if (!location) return { ...placeOf(), code, message };
    if (location.file.startsWith(`${AUTHORED}:`)) return { ...positionOf(location), code, message };
    const inside = modules.packaged.get(location.file);
    return {
      ...placeOf(inside),
      code,
      message: detail ? message : `In ${modules.nameOf(location.file)}:${location.line}: ${message}`,
    };
  }

  const esbuild = loadEsbuild();
  const building = esbuild.build({ ...OPTIONS, entryPoints: [AUTHORED], plugins: [modules.plugin] });
  const built = await building.catch(async (error: Partial<BuildFailure>) => {
    // Once its process has died, esbuild fails every build until it is told to stop.
    if (!error.errors) await esbuild.stop();
    signal?.throwIfAborted();
    if (!error.errors) throw new Failure('build_failed', `The bundler stopped: ${messageOf(error)}. Try again.`);
    throw failureOf(error.errors.map(problemOf));
  });
  const lacks = outputOf(built).imports.flatMap(({ path }) => modules.lacks.get(path) ?? []);
  if (lacks.length > 0) throw failureOf(lacks.map(({ from, ...lack }) => ({ ...placeOf(from), ...lack })));
  return { ...built, modules };
}

const outputOf = ({ metafile }: Pick<Joined, 'metafile'>): Metafile['outputs'][string] =>
  metafile.outputs[OPTIONS.outfile] as Metafile['outputs'][string];

const packageImportsIn = ({ warnings }: Joined): PackageImport[] =>
  warnings.flatMap(({ pluginName, text, location }) =>
    pluginName && location ? [{ specifier: text, ...positionOf(location) }] : [],
  );

/** In one of the author's files. esbuild counts columns in bytes. */
const positionOf = ({ file, line, lineText, column }: Location): Position => ({
  file: file.slice(AUTHORED.length + 1),
  line,
  column: Buffer.from(lineText).toString('utf8', 0, column).length + 1,
});

function bundleOf(file: string, joined: Joined): Bundle {
  const { outputFiles, modules } = joined;
  const { inputs } = outputOf(joined);
  const [map = '', code = ''] = ['.map', '.js'].map((end) => outputFiles.find(({ path }) => path.endsWith(end))?.text);
  const used = [...modules.packaged].flatMap(([module, found]) => (inputs[module]?.bytesInOutput ? [found] : []));
  const bundle = { code: withPlainLoops(withWholeFinally(code)) + licencesOf(used), map: withPlainNames(map, modules) };
  const isTooLarge = Object.values(bundle).some((text) => Buffer.byteLength(text) > MOST_BYTES);
  if (isTooLarge) throw tooLarge(`The bundle of ${file}`, MOST_BYTES);
  return bundle;
}

/** One of esbuild's own messages. */
function sentenceOf(text: string, modules: Modules): string {
  if (/^Could not resolve (import|require)\(/.test(text)) return 'A file whose name is computed cannot be bundled.';
  return text.replace(/"(\w+:[^"]+)"/g, (_, module) => `"${modules.nameOf(module)}"`).replace(/\.?$/, '.');
}

/** The first problem gives the code. One fault in a package can show in many of its files, so a place is told once. */
function failureOf(problems: Problem[]): Failure {
  const lines = new Map<string, string>();
  for (const { file, line, column, message } of problems) {
    const place = `${file}:${line}:${column}`;
    if (!lines.has(place)) lines.set(place, `${place}: ${message}`);
  }
  return new Failure(problems[0]?.code ?? 'build_failed', [...lines.values()].join('\n'));
}

function withPlainNames(text: string, { nameOf }: Modules): string {
  const map: { sources: string[] } = JSON.parse(text);
  return JSON.stringify({ ...map, sources: map.sources.map(nameOf) });
}
