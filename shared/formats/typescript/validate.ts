import { firstOf } from '../declarative/problems';
import { type Diagnostic, hasErrors, type ProgramSource, type ValidateOptions, type Validation } from '../format';
import { inReadingOrder } from '../python/diagnostics';
import { hasScriptedTests, testFileDiagnostics } from '../scripted';
import { agentToolsOf } from './agent-tools';
import { checkSyntax, checkUses } from './checks/environment';
import { followImports } from './checks/imports';
import { checkSteps } from './checks/steps';
import type { TypeScriptProgram } from './definition';
import { entryOf } from './entry';
import { PROGRAM_LIBRARY } from './exports';
import { nameOf, testFileOf } from './layout';
import { needsOf } from './needs';
import { type Module, TooInvolved } from './project';
import { type Reading, startReading } from './reading';
import { TOO_DEEP } from './syntax/parse';
import { type Use, usesIn } from './uses';

export async function validate(
  source: ProgramSource,
  options?: ValidateOptions,
): Promise<Validation<TypeScriptProgram>> {
  const reading = startReading(source);
  const { project } = reading;
  const { modules, definition } = (await withinLimits(reading, source.entry, () => readProgram(reading))) ?? {};
  const diagnostics = withoutEchoes(project.diagnostics.splice(0));

  // A broken test stops publishing, but not running.
  const testFile = testFileOf(source.entry);
  if (source.files.has(testFile) && modules && !options?.errorsOnly) {
    await withinLimits(reading, testFile, () => checkCode(reading, testFile, modules));
    diagnostics.push(...project.diagnostics.map((found): Diagnostic => ({ ...found, severity: 'warning' })));
  }
  diagnostics.push(...(await testFileDiagnostics(source, options)));

  // A type is read wherever it is used, and would be complained of as often.
  const distinct = new Map(diagnostics.map((found) => [Object.values(found).join('\0'), found]));
  return {
    name: nameOf(source.entry),
    diagnostics: firstOf([...distinct.values()]).sort(inReadingOrder),
    definition: hasErrors(diagnostics) ? undefined : definition,
  };
}

async function readProgram(reading: Reading): Promise<{ modules: Module[]; definition?: TypeScriptProgram }> {
  const { project } = reading;
  const { source } = project;
  const { modules, uses, packages } = await checkCode(reading, source.entry);
  const ours = uses.filter(({ from, name }) => (from === undefined ? name === 'fetch' : from === PROGRAM_LIBRARY));
  const tools = agentToolsOf(reading, modules, ours);
  const needs = needsOf(reading, modules, ours, tools);
  checkSteps(reading, modules, ours);
  const entry = entryOf(reading, project.module(source.entry));
  if (!entry) return { modules };
  const description = {
    name: nameOf(source.entry),
    ...entry,
    ...needs,
    ...(packages.length > 0 && { packages }),
    hasTests: source.files.has(testFileOf(source.entry)) || hasScriptedTests(source),
  };
  return { modules, definition: { description, tools: tools.functions, takesTurns: true, takesFields: true } };
}

/** No type is found in a file that is missing or cannot be parsed, which has been said already. */
function withoutEchoes(diagnostics: Diagnostic[]): Diagnostic[] {
  const lacksFile = diagnostics.some(({ code }) => ['syntax_error', 'encoding', 'missing_file'].includes(code));
  return lacksFile ? diagnostics.filter(({ code }) => code !== 'unknown_type') : diagnostics;
}

type Code = { modules: Module[]; uses: Use[]; packages: string[] };

/** Checks a file and all that runs with it. For a test, `program` holds the files that are checked already. */
async function checkCode(reading: Reading, file: string, program?: Module[]): Promise<Code> {
  const { project } = reading;
  const { modules, packages: imports } = followImports(reading, project.module(file), program);
  const uses = modules.flatMap((module) => usesIn(reading, module));
  checkUses(reading, uses);
  for (const module of modules) checkSyntax(reading, module);
  if (imports.length === 0) return { modules, uses, packages: [] };
  const { diagnostics, packages } = (await import('./lock')).checkPackages(project.source, imports);
  project.diagnostics.push(...diagnostics);
  return { modules, uses, packages };
}

/** One limit is the stack, which cannot follow thousands of names that each stand for the next. */
async function withinLimits<Value>(
  { project }: Reading,
  file: string,
  read: () => Promise<Value>,
): Promise<Value | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof TooInvolved) return project.reportFile(file, 'too_large', error.message);
    if (!(error instanceof RangeError)) throw error;
    return project.reportFile(file, 'syntax_error', TOO_DEEP);
  }
}
