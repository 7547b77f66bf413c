import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { author } from '#shared/contract/author';
import type { Service } from '#shared/contract/procedure';
import { Failure } from '#shared/failure';
import { CATALOG_TOOLS } from '#shared/tools/catalog-calls';
import type { Catalog } from '../catalog';
import type { Connections } from '../connections';
import type { Formats } from '../formats';
import type { Foundation } from '../foundation';
import type { Models } from '../models';
import type { Authoring } from '../publish';
import type { Runs } from '../runs';
import type { Tools } from '../tools';
import type { Tool, ToolScope } from '../tools/tool';
import { searchPrograms } from './search';
import type { Publisher } from './tools';

export type Author = Service<typeof author>;

type Deps = Foundation & {
  formats: Formats;
  catalog: Catalog;
  connections: Connections;
  authoring: Authoring;
  runs: Runs;
  models: Models;
  tools: Tools;
};

/** The agent works inside a run, which gives it the journal, the spending limit, cancel and resume. */
export function createAuthor(deps: Deps): Author {
  const { home, resources, catalog, runs, models, tools } = deps;
  const program = { path: join(resources, 'author_agent') };

  async function publisherOf({ runId, review }: ToolScope): Promise<Publisher> {
    const [run, { snapshot }] = await Promise.all([runs.show({ id: runId }), catalog.inspect(program)]);
    if (run.parentId !== undefined || run.digest !== snapshot.digest) return 'program';
    return review ? 'reviewer' : 'person';
  }

  const lazily = (name: (typeof CATALOG_TOOLS)[number]): Tool => ({
    async prepare(args, scope) {
      const { createCatalogTools } = await import('./tools');
      return createCatalogTools({ ...deps, publisherOf })[name].prepare(args, scope);
    },
  });
  tools.provide(Object.fromEntries(CATALOG_TOOLS.map((name) => [name, lazily(name)])));

  /** Every run has a working folder. This one lies in the data folder, which no tool can see. */
  function noFolder(): string {
    const folder = join(home, 'empty');
    mkdirSync(folder, { recursive: true });
    return folder;
  }

  return {
    search: async ({ task }) => ({ workflows: await searchPrograms(catalog, task) }),
    format: async () => (await catalog.inspect(program)).snapshot.format,
    review: async ({ id }) => (await import('./review')).reviewOf(deps, id),
    async start({ task, workdir, allow, review, ...action }) {
      if (!task.trim()) throw new Failure('invalid_input', 'Say what the program should do.');
      const readiness = await models.readiness({ named: [] });
      if (readiness.state === 'no_provider') throw new Failure('no_provider', readiness.message);
      const input = { ...action, request: task, read_files: workdir !== undefined };
      return runs.startWith({ program, input, workdir: workdir ?? noFolder(), allow }, { engine: 'local', review });
    },
  };
}
