import { z } from 'zod';
import type { Proposal } from '#shared/contract/authoring';
import { gainOf } from '#shared/contract/catalog';
import type { Preview } from '#shared/contract/runs';
import { Failure } from '#shared/failure';
import { canonicalJson, type Json } from '#shared/json';
import { type Addresses, accessInWords } from '#shared/needs';
import type { CatalogTool, ProgramDraft } from '#shared/tools/catalog-calls';
import { sha256 } from '../base/digest';
import type { Runs } from '../runs';
import type { CallOptions, Need, PreparedCall, Tool, ToolScope } from '../tools/tool';
import { type DraftDeps, proposeDraft, publishDraft, sourceOf, testDraft, validateDraft } from './drafts';
import { type PrepareDeps, requireTestable, servicesFor } from './prepare';
import { resumeRun } from './resume';
import { searchPrograms } from './search';

const DRAFT = z.object({
  format: z.string(),
  name: z.string(),
  base: z.string().min(1).optional(),
  files: z.record(z.string(), z.string().nullable()),
});

type Plan = Partial<Pick<PreparedCall, 'need' | 'preview'>> & { run(options: CallOptions): Promise<Json> };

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
        run: async (options) => ({ value: await run(options) }),
      };
    },
  };
}

/** Whom a run publishes for: a program, or a person who asked the agent, and may or may not want to see it first. */
export type Publisher = 'program' | 'person' | 'reviewer';

/** A reviewer agrees to the very files that they saw, so no wider consent can cover the next draft. */
function needToPublish(publisher: Publisher, draft: ProgramDraft): Need | undefined {
  if (publisher === 'person') return undefined;
  const seen = publisher === 'reviewer' ? `@${sha256(canonicalJson(draft.files)).slice(0, 16)}` : '';
  return { ability: 'write', resource: `program:${draft.name}${seen}`, exact: true };
}

function previewOf(proposal: Proposal, addresses: Addresses): Preview {
  const { name, replaces, changes } = proposal;
  const gain = gainOf(proposal);
  const asking = gain ? `, ${replaces ? 'adding' : 'with'} these abilities: ${accessInWords(gain, addresses)}` : '';
  return { title: `Publish ${name}${asking}`, kind: 'diff', text: changes.map(({ patch }) => patch).join('') };
}

export function createCatalogTools(
  deps: DraftDeps & PrepareDeps & { runs: Runs; publisherOf(scope: ToolScope): Promise<Publisher> },
): Record<CatalogTool, Tool> {
  return {
    program_search: tool(z.object({ task: z.string() }), ({ task }) => ({
      run: async () => ({ workflows: await searchPrograms(deps.catalog, task) }),
    })),
    program_source: tool(z.object({ name: z.string() }), ({ name }) => ({ run: async () => sourceOf(deps, name) })),
    program_prepare: tool(z.object({ format: z.string(), task: z.string() }), ({ format, task }, scope) => ({
      async run(options) {
        await requireTestable(deps, deps.formats.get(format));
        return servicesFor(deps, task, { ...options, scope });
      },
    })),
    program_validate: tool(DRAFT, (draft) => ({ run: async () => ({ warnings: await validateDraft(deps, draft) }) })),
    program_test: tool(DRAFT, (draft) => ({ run: ({ signal }) => testDraft(deps, draft, signal) })),

    // Consent to write in the working folder must not stretch to the catalog, so these two needs are exact.
    program_publish: tool(DRAFT.extend({ message: z.string().optional() }), async (draft, scope) => ({
      need: needToPublish(await deps.publisherOf(scope), draft),
      preview: async () => previewOf(await proposeDraft(deps, draft), await deps.connections.list()),
      run: async ({ signal }) => ({
        workflow_id: draft.name,
        revision: (await publishDraft(deps, draft, { runId: scope.runId, signal })) ?? null,
      }),
    })),
    run_resume: tool(z.object({ id: z.string() }), async ({ id }) => {
      const { program } = await deps.runs.show({ id });
      return {
        need: { ability: 'write', resource: `run:${id}`, exact: true },
        preview: async () => ({ title: `Resume a run of ${program}, and read its result`, kind: 'text', text: id }),
        run: ({ signal }) => resumeRun(deps, id, signal),
      };
    }),
  };
}
