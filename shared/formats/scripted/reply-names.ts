// A program that is code has no graph, so a test names its replies after what the program calls.
import { valueAt } from '../../json';
import type { Place } from '../../run-context';
import { libraryName } from '../code/library-name';

/** By the host call that composes a model request. Any other is `llm`. */
const ASKERS = new Map([
  ['agent', 'agent'],
  ['goal', 'goal'],
  ['plan', 'planParameters'],
]);

/** The names under which a tool's replies may be listed, the usual one first. */
export function namesOfEffect({ origin = null }: Place, tool: string): string[] {
  if (tool === 'model_request') return [ASKERS.get(String(valueAt(origin, '/0'))) ?? 'llm'];
  return [libraryName(tool), tool];
}
