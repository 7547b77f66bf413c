import { z } from 'zod';
import { Failure } from '#shared/failure';
import type { Json } from '#shared/json';
import type { CatalogTool } from '#shared/tools/catalog-calls';
import type { Runs } from '../runs';
import type { PreparedCall, Tool, ToolScope } from '../tools/tool';
import { type DraftDeps, draftDiff, publishDraft, sourceOf, testDraft, validateDraft } from './drafts';
import { resumeRun } from './resume';
import { searchPrograms } from './search';

const DRAFT = z.object({
  format: z.string(),
  name: z.string(),
  base: z.string().min(1).optional(),
  files: z.record(z.string(), z.string().nullable()),
});

type Plan = Partial<Pick<PreparedCall, 'need' | 'preview'>> & { run(signal: AbortSignal): Promise<Json> };

function tool<Args>(schema: z.ZodType<Args>, plan: (args: Args, scope: ToolScope) => Plan | Promise<Plan>): Tool {
  return {
    async prepare(args, scope) {
      const parsed = schema.safeParse(args);
      if (!parsed.success) throw new Failure('invalid_arguments', z.prettifyError(parsed.error));
      const { run, need = { ability: 'read' }, preview } = await plan(parsed.data, scope);
      return {
        need,
        repeatable: true,
        preview: preview ?? (async () => ({ title: 'Read the catalog', kind: 'text', text: '' })),
        run: async ({ signal }) => ({ value: await run(signal) }),
      };
    },
  };
}

/** `askedForByUser` tells the run that a person started in order to publish, which need not ask them again. */
export function createCatalogTools(
  deps: DraftDeps & { runs: Runs; askedForByUser(runId: string): Promise<boolean> },
): Record<CatalogTool, Tool> {
  return {
    program_search: tool(z.object({ task: z.string() }), ({ task }) => ({
      run: async () => ({ workflows: await searchPrograms(deps.catalog, task) }),
    })),
    program_source: tool(z.object({ name: z.string() }), ({ name }) => ({ run: async () => sourceOf(deps, name) })),
    program_validate: tool(DRAFT, (draft) => ({ run: async () => ({ warnings: await validateDraft(deps, draft) }) })),
    program_test: tool(DRAFT, (draft) => ({ run: (signal) => testDraft(deps, draft, signal) })),

    // Consent to write in the working folder must not stretch to the catalog, so these two needs are exact.
    program_publish: tool(DRAFT.extend({ message: z.string().optional() }), async (draft, { runId }) => ({
      need: (await deps.askedForByUser(runId))
        ? undefined
        : { ability: 'write', resource: `program:${draft.name}`, exact: true },
      preview: async () => ({ title: `Publish ${draft.name}`, kind: 'diff', text: await draftDiff(deps, draft) }),
      run: async (signal) => ({
        workflow_id: draft.name,
        revision: (await publishDraft(deps, draft, { runId, signal })) ?? null,
      }),
    })),
    run_resume: tool(z.object({ id: z.string() }), async ({ id }) => {
      const { program } = await deps.runs.show({ id });
      return {
        need: { ability: 'write', resource: `run:${id}`, exact: true },
        preview: async () => ({ title: `Resume a run of ${program}, and read its result`, kind: 'text', text: id }),
        run: (signal) => resumeRun(deps, id, signal),
      };
    }),
  };
}
