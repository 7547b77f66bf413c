import { orderAbilities } from '../../abilities';
import { LIMITS } from '../../limits';
import { type Diagnostic, hasErrors, type ProgramSource, type ValidateOptions, type Validation } from '../format';
import { abilitiesOf, legacyAbilitiesOf } from './abilities';
import { adviseOn, checkReadme } from './advice';
import { definitionOf, type PythonPackage, type SourceFacts, taskField } from './definition';
import { error, inReadingOrder, startOf } from './diagnostics';
import { checkReexport, readEntryPoint } from './entry-point';
import { checkImports, dependenciesOf, libraryImports, signalTypesOf } from './imports';
import {
  checkLayout,
  INIT,
  ignores,
  isPython,
  isStray,
  isTest,
  isTestModule,
  LEGACY_ENTRY,
  MANIFEST,
  README,
  WORKFLOW,
} from './layout';
import { checkLegacy, isLegacySource, legacyEntry } from './legacy';
import { type Manifest, readManifest, unreadManifest } from './manifest';
import { checkAgentConnections, checkRequests, namedBy } from './naming';
import type { Module } from './outline';
import type { PythonPort } from './port';
import { readTexts, syntaxErrorsIn } from './texts';
import { checkTopLevel } from './top-level';

/** What the rules of one form, current or legacy, found. */
interface Judgement {
  diagnostics: Diagnostic[];
  code?: SourceFacts;
}

export async function validate(
  port: Pick<PythonPort, 'outline'>,
  source: ProgramSource,
  { historical = false, mayLackTests = historical }: ValidateOptions = {},
): Promise<Validation<PythonPackage>> {
  const paths = [...source.files.keys()].filter((path) => !ignores(path)).sort();
  const isText = (path: string): boolean => isPython(path) || path === MANIFEST || path === README;
  const { texts, unreadable } = readTexts(source, paths.filter(isText), LIMITS.sourceBytes);
  const manifestText = texts.get(MANIFEST);
  const manifest = manifestText === undefined ? absentManifest(source) : readManifest(manifestText, source.entry);
  const isLegacy = paths.includes(LEGACY_ENTRY) && !paths.includes(WORKFLOW) && !manifest.hasEntryPoints;

  const isSource = (path: string): boolean => isPython(path) && (isLegacy ? isLegacySource(path) : !isStray(path));
  const outlines = await port.outline(Object.fromEntries([...texts].filter(([path]) => isSource(path))));
  const modules = outlines.filter((outline) => 'statements' in outline);

  const readme = texts.get(README)?.replace(/\r\n?/g, '\n');
  const judgement = isLegacy
    ? judgeLegacy(manifest, modules, historical)
    : judge(manifest, modules, { paths, readme, mayLackTests });
  const diagnostics = [...unreadable, ...syntaxErrorsIn(outlines), ...judgement.diagnostics].sort(inReadingOrder);
  const { name, summary, tags } = manifest.metadata;
  if (hasErrors(diagnostics) || !judgement.code) return { name, diagnostics, report: failureReport(diagnostics) };
  return {
    name,
    diagnostics,
    definition: definitionOf(manifest.metadata, readme ?? '', judgement.code),
    report: { metadata: { name, summary, tags, entrypoint: name }, files: paths.filter(isPython) },
  };
}

function judge(
  manifest: Manifest,
  modules: Module[],
  { paths, readme, mayLackTests }: { paths: string[]; readme?: string; mayLackTests: boolean },
): Judgement {
  const { name } = manifest.metadata;
  const workflow = modules.find(({ path }) => path === WORKFLOW);
  const init = modules.find(({ path }) => path === INIT);
  const exported = workflow && readEntryPoint(workflow, name);
  const shipped = modules.filter(({ path }) => !isTest(path));
  const named = namedBy(shipped);
  const usesNetwork = manifest.network || named.connections !== undefined;
  const abilities = orderAbilities([...abilitiesOf(shipped), usesNetwork ? 'network' : null]);
  const diagnostics = [
    ...manifest.diagnostics,
    ...checkLayout(paths, mayLackTests),
    ...(readme === undefined ? [] : checkReadme(readme)),
    ...modules.flatMap((module) => [...checkTopLevel(module), ...checkImports(module, name), ...adviseOn(module)]),
    ...checkRequests(shipped),
    ...(abilities.includes('model') ? checkAgentConnections(shipped, named) : []),
    ...(exported?.diagnostics ?? []),
    ...(init ? checkReexport(init, name) : []),
  ];
  if (!workflow || !exported?.entry) return { diagnostics };
  const fileType = libraryImports(workflow).find((imported) => imported.name === 'File')?.boundAs;
  const task = taskField(exported.entry.definition, exported.entry.options, fileType);
  const dependencies = [...new Set(shipped.flatMap(dependenciesOf))].sort();
  const signals = [...new Set(shipped.flatMap(signalTypesOf))].map((type) => ({ type }));
  const needs = { abilities, dependencies, ...named, ...(signals.length > 0 && { signals }) };
  return { diagnostics, code: { legacy: false, task, ...needs, hasTests: paths.some(isTestModule) } };
}

function judgeLegacy(manifest: Manifest, modules: Module[], historical: boolean): Judgement {
  if (!historical) {
    const message = `The ${LEGACY_ENTRY} form runs only as an old revision. Move the entry point to ${WORKFLOW} and declare it in ${MANIFEST}.`;
    return { diagnostics: [error(startOf(LEGACY_ENTRY), 'legacy_layout', message)] };
  }
  const diagnostics = [...manifest.diagnostics.filter(({ code }) => code === 'invalid_toml'), ...checkLegacy(modules)];
  const entry = legacyEntry(modules);
  if (!entry) return { diagnostics };
  const code = {
    legacy: true,
    task: taskField(entry),
    abilities: legacyAbilitiesOf(modules),
    dependencies: [],
    hasTests: false,
  };
  return { diagnostics, code };
}

function absentManifest({ entry, files }: ProgramSource): Manifest {
  const message = `${MANIFEST} is missing. Add one with the project's name, description, keywords and entry point.`;
  return unreadManifest(entry, files.has(MANIFEST) ? [] : [error(startOf(MANIFEST), 'missing_file', message)]);
}

function failureReport(diagnostics: Diagnostic[]): { error: string; error_type: string } {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  return {
    error: errors.map(({ file, line, column, message }) => `${file}:${line}:${column}: ${message}`).join('\n'),
    error_type: errors.some(({ code }) => code === 'invalid_toml') ? 'TOMLDecodeError' : 'InvalidWorkflow',
  };
}
