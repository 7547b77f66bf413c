import type { Diagnostic } from '../format';
import { type Diagnostics, error, startOf } from './diagnostics';
import { INIT, WORKFLOW } from './layout';
import {
  type Assignment,
  bindings,
  type ClassDefinition,
  classAttribute,
  type Expression,
  type FunctionDefinition,
  type Module,
  member,
  ofKind,
  soleOrigin,
} from './outline';
import { decoratorName, isExportLine } from './top-level';

export interface EntryPoint {
  definition: FunctionDefinition;
  /** Its decorator, or its part of `method_options`. */
  options?: Expression;
  owner?: ClassDefinition;
  /** The top-level assignments that export it. */
  exportLines: Assignment[];
}

/** Finds what workflow.py exports under the package's name, in any of the accepted forms. */
export function readEntryPoint(workflow: Module, name: string): { entry?: EntryPoint; diagnostics: Diagnostic[] } {
  const [binding, ...repeats] = bindings(workflow).filter((candidate) => candidate.name === name);
  const statement = binding?.statement;
  let entry: EntryPoint | undefined;
  if (statement?.kind === 'function') {
    const options = statement.decorators.find(({ value }) => decoratorName(value) === 'agentic_function')?.value;
    entry = { definition: statement, options, exportLines: [] };
  } else if (statement?.kind === 'assignment') {
    entry = exportedMethod(workflow, statement);
  }
  if (!entry) {
    const message = `${WORKFLOW} must export "${name}". Define an Agent class here and write "${name} = MyAgent().method", with no arguments, or define a function "${name}(task)".`;
    return { diagnostics: [error(binding?.at ?? startOf(WORKFLOW), 'missing_entry', message)] };
  }
  const diagnostics = [
    ...repeats.map(({ at }) => error(at, 'duplicate_entry', `"${name}" is bound a second time. Keep only one.`)),
    ...checkSignature(entry),
    ...checkNoOtherExport(workflow, entry, name),
  ];
  return { entry, diagnostics };
}

function exportedMethod(workflow: Module, exported: Assignment): EntryPoint | undefined {
  if (exported.value.kind !== 'attribute') return undefined;
  const { owner: instance, name: method } = exported.value;
  const before = (line: Assignment) => workflow.statements.slice(0, workflow.statements.indexOf(line));
  const instanceLine =
    instance.kind === 'name' && instance.name.startsWith('_')
      ? ofKind(before(exported), 'assignment').findLast(({ target }) => target === instance.name)
      : undefined;
  const construction = instanceLine?.value ?? instance;
  if (construction.kind !== 'call' || construction.positional + construction.entries.length > 0) return undefined;
  const owner = ofKind(before(instanceLine ?? exported), 'class').findLast(({ name }) => name === construction.callee);
  const definition = ofKind(owner?.body ?? [], 'function').findLast(({ name }) => name === method);
  if (!owner || !definition) return undefined;
  const options = member(classAttribute(owner, 'method_options'), method);
  return { definition, options, owner, exportLines: instanceLine ? [instanceLine, exported] : [exported] };
}

function* checkSignature({ definition, owner }: EntryPoint): Diagnostics {
  const { at, name, parameters, hasSpecialParameters, decorators } = definition;
  const expected = owner ? 'self, task' : 'task';
  if (hasSpecialParameters || parameters.map((parameter) => parameter.name).join(', ') !== expected) {
    const message = `The entry point takes one ordinary parameter, the task. Write "def ${name}(${expected})".`;
    yield error(at, 'invalid_signature', message);
  }
  if (owner && decorators.length > 0) {
    yield error(
      at,
      'decorated_entry',
      `The entry point must be an ordinary method. Remove the decorator of "${name}".`,
    );
  }
}

function* checkNoOtherExport({ statements }: Module, entry: EntryPoint, name: string): Diagnostics {
  for (const assignment of ofKind(statements, 'assignment').filter(isExportLine)) {
    if (entry.exportLines.includes(assignment) || assignment.target === name) continue;
    const message = `A package exports only "${name}". Remove "${assignment.target}", or move it into a function.`;
    yield error(assignment.at, 'extra_export', message);
  }
  for (const definition of ofKind(statements, 'function').filter((other) => other.name !== name)) {
    if (!definition.decorators.some(({ value }) => decoratorName(value) === 'agentic_function')) continue;
    const message = `In ${WORKFLOW}, @agentic_function marks the entry point. Use @traced on "${definition.name}", or move it to a helper module.`;
    yield error(definition.at, 'extra_export', message);
  }
}

export function* checkReexport(init: Module, name: string): Diagnostics {
  if (soleOrigin(init, name) === '.workflow') return;
  const at = bindings(init).findLast((binding) => binding.name === name)?.at ?? startOf(INIT);
  yield error(at, 'invalid_reexport', `${INIT} must bind "${name}" exactly once: "from .workflow import ${name}".`);
}
