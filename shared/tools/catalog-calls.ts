import type { Authored, ProgramMatch } from '../contract/author';
import type { JsonObject, JsonSchema } from '../json';
import type { Place, RunContext } from '../run-context';

/** A program that exists only in a run's journal. */
export type ProgramDraft = {
  format: string;
  name: string;
  /** The published revision that it changes. Without one, it is a new program. */
  base?: string;
  /** Text by path, laid over the files of `base`. Null removes a file. */
  files: Record<string, string | null>;
};

/** What a new program can reach by name. */
export type Services = {
  connections: { name: string; url: string }[];
  servers: { name: string; tools: { name: string; description?: string; parameters?: JsonSchema }[] }[];
};

/** `files` leaves out lock files, what was built, and whatever is not text. */
export type PublishedSource = { format: string; revision: string; files: Record<string, string> };

/** The author agent's effects, which electron/author performs. No model is offered them. */
export interface CatalogCalls {
  program_search(args: { task: string }): { workflows: ProgramMatch[] };
  program_source(args: { name: string }): PublishedSource;
  /** Fails when this machine cannot test programs of the format. */
  program_prepare(args: { format: string; task: string }): Services;
  program_validate(args: ProgramDraft): { warnings: string[] };
  program_test(args: ProgramDraft): string;
  program_publish(args: ProgramDraft & { message?: string }): Authored;
  run_resume(args: { id: string }): JsonObject;
}

export const CATALOG_TOOLS = [
  'program_search',
  'program_source',
  'program_prepare',
  'program_validate',
  'program_test',
  'program_publish',
  'run_resume',
] as const satisfies (keyof CatalogCalls)[];

export type CatalogTool = (typeof CATALOG_TOOLS)[number];

export async function callCatalog<Tool extends CatalogTool>(
  context: Pick<RunContext, 'effect'>,
  place: Place,
  tool: Tool,
  args: Parameters<CatalogCalls[Tool]>[0],
): Promise<ReturnType<CatalogCalls[Tool]>> {
  return (await context.effect(place, { tool, args })) as ReturnType<CatalogCalls[Tool]>;
}
