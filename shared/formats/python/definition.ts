import type { Ability } from '../../abilities';
import { takesFiles } from '../../file-fields';
import { FILE_SCHEMA } from '../../files';
import type { JsonObject } from '../../json';
import type { CodeDefinition } from '../code/definition';
import type { Description } from '../format';
import type { Metadata } from './manifest';
import { constantOf, type Expression, type FunctionDefinition, member } from './outline';

export type TaskField = { schema: JsonObject; optional: boolean; hidden: boolean };

/** What a package's Python source says about it. */
export type SourceFacts = {
  /** The entry.py form of old revisions. */
  legacy: boolean;
  task: TaskField;
  abilities: Ability[];
  dependencies: string[];
} & Pick<Description, 'hasTests' | 'signals' | 'connections' | 'servers'>;

export type PythonPackage = CodeDefinition & Pick<SourceFacts, 'legacy'>;

/** The form's one field, from the entry point's signature, docstring and `input` option. `fileType` is the module's name for `File`. */
export function taskField(
  { parameters, docstring }: FunctionDefinition,
  options?: Expression,
  fileType?: string,
): TaskField {
  const parameter = parameters.find(({ name }) => name === 'task');
  const setting = (key: string) => member(options, 'input', 'task', key);
  const annotation = parameter?.annotation ?? 'str';
  const fallback = constantOf(parameter?.default);
  const placeholder = textOf(setting('placeholder')) ?? textOf(parameter?.default);
  const description = textOf(member(options, 'description')) ?? docstring?.split(/\n\s*\n/)[0]?.replace(/\s+/g, ' ');
  const suggestions = setting('options');
  const common = { title: textOf(setting('description')) ?? 'Task', ...(description && { description }) };
  const files = fileType === undefined ? undefined : filesSchema(annotation, fileType, setting('accept'));
  if (files)
    return {
      schema: { ...files, ...common, title: textOf(setting('description')) ?? (files.items ? 'Files' : 'File') },
      hidden: false,
      optional: parameter?.default !== null,
    };
  const schema: JsonObject =
    annotation === 'bool'
      ? { type: 'boolean', ...common, ...(typeof fallback === 'boolean' && { default: fallback }) }
      : {
          type: 'string',
          ...common,
          'x-multiline': annotation === 'str' && constantOf(setting('multiline')) !== false,
          ...(placeholder && { 'x-placeholder': placeholder }),
          ...(suggestions?.kind === 'list' && { examples: suggestions.items.flatMap((item) => textOf(item) ?? []) }),
        };
  const hidden = !parameter || constantOf(setting('hidden')) === true;
  return { schema, hidden, optional: hidden || parameter.default !== null };
}

/** For `File` and `list[File]`, each also with `| None`. */
function filesSchema(annotation: string, fileType: string, accept?: Expression): JsonObject | undefined {
  const accepted = (accept?.kind === 'list' ? accept.items : [accept]).flatMap((item) => textOf(item) ?? []);
  const file = { ...FILE_SCHEMA, ...(accepted.length > 0 && { 'x-accept': accepted }) };
  const type = annotation.replace(/^'(.*)'$/, '$1').replace(/ \| None$/, '');
  if (type === fileType) return file;
  return type === `list[${fileType}]` ? { type: 'array', items: file } : undefined;
}

function textOf(expression: Expression | null | undefined): string | undefined {
  return constantOf(expression)?.toString();
}

export function definitionOf(
  metadata: Metadata,
  readme: string,
  { task, legacy, ...needs }: SourceFacts,
): PythonPackage {
  const required = task.optional ? [] : ['task'];
  const isFiles = takesFiles(task.schema);
  const asked = isFiles ? task.schema : { ...task.schema, 'x-trim': true };
  const description: Description = {
    ...metadata,
    readme,
    ...needs,
    inputSchema: { type: 'object', properties: { task: task.schema }, required },
    formSchema: { type: 'object', properties: task.hidden ? {} : { task: asked }, required },
  };
  if (isFiles) return { description, legacy, takesFields: true };
  return { description, legacy, taskType: task.schema.type === 'boolean' ? 'boolean' : 'string' };
}
