import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Each comes after those that it imports. */
const MODULES = ['definitions', 'models', 'values', 'turn', 'scheduler', 'run'];
const IMPORT = /^(?:import .+|from \S+ import (?:\([^)]*\)|.+))/gm;
const DOCSTRING = /^"""(.+)"""/;

/** The package resources/langgraph/runtime as one text, since an exported script must stand alone. */
export function readLangGraphRuntime(resources: string): string {
  const read = (name: string): string => readFileSync(join(resources, 'langgraph/runtime', `${name}.py`), 'utf8');
  const modules = MODULES.map(read);
  const imports = modules.flatMap((text) => text.match(IMPORT) ?? []).filter((line) => !line.startsWith('from .'));
  const sections = modules.map((text) => {
    const body = text.replace(DOCSTRING, '').replace(IMPORT, '').trim();
    return `# ${DOCSTRING.exec(text)?.[1]}\n\n${body}`;
  });
  return [`${read('__init__')}\n${[...new Set(imports)].sort().join('\n')}`, ...sections].join('\n\n\n');
}
