import type { ProgramSource, ValidateOptions, Validation } from '../format';
import type { TypeScriptProgram } from './definition';
import { nameOf } from './layout';

export async function validate(source: ProgramSource, _?: ValidateOptions): Promise<Validation<TypeScriptProgram>> {
  const name = nameOf(source.entry);
  const description = {
    name,
    summary: '',
    tags: [],
    inputSchema: true,
    abilities: [],
    dependencies: [],
    hasTests: true,
  };
  return { name, diagnostics: [], definition: { description, tools: {}, takesTurns: true } };
}
