import { AUTHOR_AGENT, type author } from '#shared/contract/author';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import { FORMAT_ID as PYTHON } from '#shared/formats/python/layout';
import { CATALOG_TOOLS } from '#shared/tools/catalog-calls';
import type { Catalog } from '../catalog';
import type { Connections } from '../connections';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Models } from '../models';
import type { Authoring } from '../publish';
import type { Runs } from '../runs';
import type { BuiltIn } from '../runs/built-in';
import { noFolder } from '../runs/no-folder';
import type { Sandbox } from '../sandbox/sandbox';
import type { Tools } from '../tools';
import type { Tool, ToolScope } from '../tools/tool';
import { type AgentInput, isAgentsRun, writersOf } from './agent';
import { requireTestable } from './prepare';
import { searchPrograms } from './search';
import type { Publisher } from './tools';

export type Author = Service<typeof author>;

type Deps = Foundation & {
  agent: BuiltIn;
  formats: Formats;
  sandbox: Sandbox;
  catalog: Catalog;
  connections: Connections;
  authoring: Authoring;
  runs: Runs;
  models: Models;
  tools: Tools;
};

/** The agent works inside a run, which gives it the journal, the spending limit, cancel and resume. */
export function createAuthor(deps: Deps): Author {
  const { home, agent, formats, catalog, runs, models, tools } = deps;

  async function publisherOf({ runId, review }: ToolScope): Promise<Publisher> {
    const run = await runs.show({ id: runId });
    if (run.parentId !== undefined || !isAgentsRun(run)) return 'program';
    return review ? 'reviewer' : 'person';
  }

  const lazily = (name: (typeof CATALOG_TOOLS)[number]): Tool => ({
    async prepare(args, scope) {
      const { createCatalogTools } = await import('./tools');
      return createCatalogTools({ ...deps, publisherOf })[name].prepare(args, scope);
    },
  });
  tools.provide(Object.fromEntries(CATALOG_TOOLS.map((name) => [name, lazily(name)])));

  return {
    search: async ({ task }) => ({ workflows: await searchPrograms(catalog, task) }),
    formats: async () => formats.all.flatMap(({ id, label, writer }) => (writer ? { id, label } : [])),
    review: async ({ id }) => (await import('./review')).reviewOf(deps, id),
    async start({ task, workdir, allow, review, ...action }) {
      if (!task.trim()) throw new Failure('invalid_input', 'Say what the program should do.');
      const common = { request: task, read_files: workdir !== undefined };
      const input: AgentInput =
        action.action === 'revise'
          ? { ...action, ...common }
          : { ...action, ...common, format: writersOf(formats, action.format ?? PYTHON)[0].format };
      const readiness = await models.readiness({ named: [] });
      if (readiness.state === 'no_provider') throw new Failure('no_provider', readiness.message);
      if (input.action === 'create') await requireTestable(deps, formats.get(input.format));
      const request = { program: { name: AUTHOR_AGENT }, input, workdir: workdir ?? noFolder(home), allow };
      const { snapshot, description } = agent;
      const pinned = { snapshot, description, abilities: description.abilities };
      return runs.startWith(request, { pinned, engine: 'local', review });
    },
  };
}
