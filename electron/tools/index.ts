import type { Service } from '#shared/contract/procedure';
import type { McpServer, McpTool, tools } from '#shared/contract/tools';
import { Failure } from '#shared/failure';
import { type Json, type JsonObject, stringifyJson } from '#shared/json';
import type { Foundation } from '../foundation';
import type { Python } from '../python';
import type { Sandbox } from '../sandbox/sandbox';
import { knownSecrets } from './known-secrets';
import { createMcp } from './mcp/connections';
import { openServers, type Secrets } from './mcp/servers';
import { type SavedProfiles, savedProfiles } from './profile/saved';
import { redact } from './redact';
import type { Registry } from './registry';
import type { PreparedCall, Tool, ToolScope } from './tool';
import { searchSecrets } from './web/providers';

export interface Tools extends Service<typeof tools>, Pick<SavedProfiles, 'pinProfile'> {
  /** Rejects with `unknown_tool`, or as `Tool.prepare` does. The engine checks the ceiling and asks for consent. */
  prepare(name: string, args: JsonObject, scope: ToolScope): Promise<PreparedCall>;
  /** Adds the tools of a feature that is built after this one. No model is offered them. */
  provide(tools: Record<string, Tool>): void;
  /** Masks every known secret. The engine applies it to whatever it journals. */
  redact<Value extends Json>(value: Value): Value;
  /** For what a person typed, which is never altered. Throws `invalid_input` where it holds a known secret. */
  refuseSecrets(value: Json): void;
  close(): Promise<void>;
}

type Deps = Foundation & {
  sandbox: Sandbox;
  python: Python;
  /** The model keys in use, which are masked with the tools' own secrets. */
  modelKeys(): string[];
};

export function createTools(deps: Deps): Tools {
  const { home, env, sandbox, python } = deps;
  const servers = openServers(deps);
  const mcp = createMcp(servers, env);
  const provided = new Map<string, Tool>();
  let registry: Promise<Registry> | undefined;

  const currentSecrets = knownSecrets(deps, () => [
    ...deps.modelKeys(),
    ...searchSecrets(env),
    ...servers.all().flatMap((server) => Object.values(servers.secretsOf(server))),
  ]);

  async function toolsOf(server: McpServer, secrets?: Secrets): Promise<McpTool[]> {
    return (await mcp.reach(server, secrets)).tools.map(({ name, description }) => ({ name, description }));
  }

  return {
    ...savedProfiles(deps),
    async prepare(name, args, scope) {
      const tool = provided.get(name);
      if (tool) return tool.prepare(args, scope);
      registry ??= import('./registry').then(({ createRegistry }) =>
        createRegistry({ home, env, sandbox, python, mcp }),
      );
      return (await registry)(name, args, scope);
    },
    provide(tools) {
      for (const [name, tool] of Object.entries(tools)) provided.set(name, tool);
    },
    redact: (value) => redact(value, currentSecrets()),
    refuseSecrets(value) {
      if (stringifyJson(redact(value, currentSecrets())) === stringifyJson(value)) return;
      throw new Failure('invalid_input', 'This holds a saved key.');
    },
    servers: async () => servers.all(),
    serverTools: async ({ name }) => toolsOf(servers.named(name)),
    // Only a server that answers is kept. Its old secrets are not, since its address may have changed.
    async addServer({ server, secrets = {} }) {
      const offered = await toolsOf(server, secrets);
      await servers.save(server, secrets);
      return offered;
    },
    async removeServer({ name }) {
      servers.remove(name);
      await mcp.disconnect(name);
    },
    close: mcp.close,
  };
}
