import { type Diagnostics, error, startOf } from './diagnostics';
import { LEGACY_ENTRY } from './layout';
import { type FunctionDefinition, type Module, ofKind } from './outline';

export const isLegacySource = (path: string): boolean => path === LEGACY_ENTRY || path.startsWith('steps/');

export function legacyEntry(modules: Module[]): FunctionDefinition | undefined {
  const statements = modules.find(({ path }) => path === LEGACY_ENTRY)?.statements ?? [];
  return ofKind(statements, 'function').findLast(({ name }) => name === 'workflow');
}

/** The form of old revisions: plain functions that share one namespace. */
export function* checkLegacy(modules: Module[]): Diagnostics {
  const entry = legacyEntry(modules);
  if (!entry || entry.hasSpecialParameters || !['', 'task'].includes(entry.parameters.map(({ name }) => name).join())) {
    const message = `${LEGACY_ENTRY} must define "workflow(task)" or "workflow()".`;
    yield error(entry?.at ?? startOf(LEGACY_ENTRY), 'missing_entry', message);
  }
  if (modules.every(({ path }) => path === LEGACY_ENTRY)) {
    yield error(startOf('steps'), 'missing_helper', 'The package has no helper module. Add one under steps/.');
  }
  for (const { statements, nestedImports, plainImports } of modules) {
    const misfits = statements.filter(
      (statement) =>
        !['string', 'import'].includes(statement.kind) && !(statement.kind === 'function' && isPlain(statement)),
    );
    for (const at of [...nestedImports, ...[...plainImports, ...misfits].map((misfit) => misfit.at)]) {
      yield error(at, 'legacy_statement', 'The entry.py form allows only functions with no decorators or defaults.');
    }
  }
}

function isPlain({ decorators, parameters }: FunctionDefinition): boolean {
  return decorators.length === 0 && parameters.every((parameter) => parameter.default === null);
}
