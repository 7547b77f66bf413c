import type { CodeDefinition } from '../code/definition';
import type { Launch } from './port';

export type TypeScriptProgram = CodeDefinition & Required<Pick<Launch, 'tools'>> & { takesTurns: true };

/** What the guest needs to know of the types, which are gone from the bundle. */
export function launchOf({ description, tools }: TypeScriptProgram): Pick<Launch, 'inputSchema' | 'tools'> {
  return { inputSchema: description.inputSchema, tools };
}
