import { ABILITIES } from '#shared/abilities';
import { runBestProgram } from '#shared/author/auto';
import { createProgram, reviseProgram, type WriteOptions } from '#shared/author/write';
import { AUTHOR_AGENT } from '#shared/contract/author';
import type { Run } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import type { Formats } from '../formats';
import { BUILT_IN, type BuiltIn, builtInProgram } from '../runs/built-in';

/** A run's input. Runs that wait hold it, so its fields stay. */
export type AgentInput = { request: string; read_files: boolean } & (
  | { action: 'create' | 'auto'; format: string }
  | { action: 'revise'; program: string }
);

/** In version 0.1.0 the agent was a Python package with this digest. Its runs may still wait, or be run again. */
const FORMER_DIGEST = '7c5111e868a068435e3216b037b9e6d0c940153e1e7ece2eb5a7424b82d073b3';

export const isAgentsRun = ({ program, format, digest }: Run): boolean =>
  program === AUTHOR_AGENT && (format === BUILT_IN || digest === FORMER_DIGEST);

/** The writers of all formats that have one, beginning with that of `first`. */
export function writersOf({ all }: Formats, first?: string): WriteOptions['writers'] {
  const writers = all.flatMap(({ writer }) => writer ?? []);
  const chosen = first === undefined ? writers[0] : writers.find(({ format }) => format === first);
  if (chosen) return [chosen, ...writers.filter((writer) => writer !== chosen)];
  const known = writers.map(({ format }) => format).join(' and ');
  throw new Failure('unknown_format', `The author agent does not write the format "${first}". It writes ${known}.`);
}

/** It is the host's own code, so it needs nothing of the machine but what the format that it writes needs. */
export function createAgent(formats: Formats): BuiltIn {
  const summary = 'Create, revise or choose a program.';
  // What `auto` will run is not known before.
  return builtInProgram({ name: AUTHOR_AGENT, summary, abilities: [...ABILITIES] }, (context, given) => {
    const input = given as AgentInput;
    const place = { key: input.action };
    const options = { task: input.request, readFiles: input.read_files };
    if (input.action === 'revise') {
      return reviseProgram(context, place, { ...options, name: input.program, writers: writersOf(formats) });
    }
    const perform = input.action === 'auto' ? runBestProgram : createProgram;
    return perform(context, place, { ...options, writers: writersOf(formats, input.format) });
  });
}
