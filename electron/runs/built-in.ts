import type { Description } from '#shared/formats/format';
import type { LoadedProgram } from '#shared/formats/loaded';
import type { Json } from '#shared/json';
import type { RunContext } from '#shared/run-context';
import { contentDigest } from '../base/digest';

/** What such a run has in place of a format. */
export const BUILT_IN = 'built-in';

/** A program that is the host's own code. Its snapshot has no files, and only the local engine runs it. */
export type BuiltIn = LoadedProgram;

export function builtInProgram(
  facts: Pick<Description, 'name' | 'summary' | 'abilities'>,
  drive: (context: RunContext, input: Json) => Promise<Json>,
): BuiltIn {
  const { name } = facts;
  const description = { ...facts, tags: [], inputSchema: { type: 'object' }, dependencies: [], hasTests: false };
  const source = { entry: name, files: new Map() };
  return {
    snapshot: { name, format: BUILT_IN, digest: contentDigest(source), source, dependencies: new Map() },
    driver: { describe: () => description, drive: (context, _program, input) => drive(context, input) },
    definition: null,
    description,
  };
}
