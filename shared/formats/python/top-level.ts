import { type Diagnostics, error } from './diagnostics';
import { WORKFLOW } from './layout';
import { CORE, DECORATORS, isLibraryModule, isWithinModule, MANAGED_NAMES } from './library';
import {
  type Assignment,
  bindings,
  type ClassDefinition,
  constantOf,
  type Expression,
  type FunctionDefinition,
  type Module,
  member,
  type Statement,
  soleOrigin,
} from './outline';

/** Importing a module must do nothing but define things. */
export function* checkTopLevel(module: Module): Diagnostics {
  for (const statement of module.statements) yield* checkStatement(statement, module);
  for (const { at, name, statement, imported } of bindings(module)) {
    const isGenuine =
      statement.kind === 'from' && statement.level === 0 && isLibraryModule(statement.module) && imported === name;
    if (MANAGED_NAMES.has(name) && !isGenuine) {
      yield error(at, 'managed_name', `"${name}" belongs to openprogram and may not be replaced. Choose another name.`);
    }
  }
}

function checkStatement(statement: Statement, module: Module): Diagnostics {
  switch (statement.kind) {
    case 'function':
      return checkDecorators(statement, module);
    case 'class':
      return checkClass(statement, module);
    case 'assignment':
      return checkAssignment(statement);
    case 'pass':
    case 'other': {
      const message = 'The top level holds only imports, functions and Agent classes. Move this into a function.';
      return [error(statement.at, 'top_level_statement', message)];
    }
    default:
      return [];
  }
}

/** `Cls()` or `something.method` in workflow.py, which the entry point's rules judge. */
export function isExportLine({ at, target, value }: Assignment): boolean {
  return at.file === WORKFLOW && target !== '__all__' && (value.kind === 'call' || value.kind === 'attribute');
}

function* checkAssignment(assignment: Assignment): Diagnostics {
  const { at, target, value } = assignment;
  if (target === '__all__') {
    if (value.kind === 'list' && value.items.every((item) => typeof constantOf(item) === 'string')) return;
    yield error(at, 'invalid_all', '__all__ must be a literal. Write it as a list or tuple of strings.');
  } else if (!isExportLine(assignment)) {
    const message = `"${target}" is set at the top level. Move it into the function that uses it, or return it from one.`;
    yield error(at, 'top_level_constant', message);
  }
}

export function decoratorName(decorator: Expression): string {
  if (decorator.kind === 'call') return decorator.callee;
  return decorator.kind === 'name' ? decorator.name : '';
}

function* checkDecorators({ decorators }: FunctionDefinition, module: Module): Diagnostics {
  for (const { at, value } of decorators) {
    const name = decoratorName(value);
    if (!DECORATORS.has(name)) {
      yield error(at, 'forbidden_decorator', 'A function takes only @agentic_function or @traced. Remove this one.');
    } else if (!isWithinModule(CORE, soleOrigin(module, name) ?? '')) {
      yield error(at, 'forbidden_decorator', `Bind "${name}" once, with "from ${CORE} import ${name}".`);
    } else if (member(value, 'name')) {
      yield error(at, 'renamed_function', 'A decorator may not rename its function. Remove the name= argument.');
    }
  }
}

function* checkClass({ at, name, bases, plain, body }: ClassDefinition, module: Module): Diagnostics {
  if (bases.join() !== 'Agent' || !['openprogram', CORE].includes(soleOrigin(module, 'Agent') ?? '')) {
    const message = `Only Agent classes are allowed. Write "class ${name}(Agent)", after "from openprogram import Agent".`;
    yield error(at, 'invalid_class', message);
    return;
  }
  if (!plain)
    yield error(at, 'invalid_class', `An Agent class takes no decorator or metaclass. Remove it from ${name}.`);
  for (const statement of body) yield* checkClassMember(statement);
}

function* checkClassMember(statement: Statement): Diagnostics {
  if (statement.kind === 'function') {
    for (const { at, value } of statement.decorators) {
      if (value.kind === 'name' && ['staticmethod', 'classmethod'].includes(value.name)) continue;
      const message = 'A method takes only @staticmethod or @classmethod. Set its options in method_options instead.';
      yield error(at, 'forbidden_decorator', message);
    }
  } else if (statement.kind === 'assignment') {
    if (statement.callees.every((callee) => callee === 'Context')) return;
    const message = `A class attribute may call nothing but Context(…). Compute "${statement.target}" in a method.`;
    yield error(statement.at, 'call_in_class', message);
  } else if (statement.kind === 'other') {
    const message = 'An Agent class holds only methods and attributes. Move this into a method.';
    yield error(statement.at, 'invalid_class_member', message);
  }
}
