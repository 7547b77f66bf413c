import type { McpServer } from '#shared/contract/tools';
import { Failure } from '#shared/failure';
import type { Foundation } from '../../foundation';

export type Secrets = Record<string, string>;

/** The configured MCP servers. */
export interface Servers {
  all(): McpServer[];
  named(name: string): McpServer;
  secretsOf(name: string): Secrets;
  save(server: McpServer, secrets: Secrets): Promise<void>;
  remove(name: string): void;
}

export function openServers({ db, events, platform }: Pick<Foundation, 'db' | 'events' | 'platform'>): Servers {
  const secretName = (name: string): string => `mcp:${name}`;
  const all = (): McpServer[] =>
    db
      .all<{ server_json: string }>('SELECT server_json FROM mcp_servers ORDER BY name')
      .map((row) => JSON.parse(row.server_json));

  return {
    all,
    named(name) {
      const server = all().find((each) => each.name === name);
      if (!server) throw new Failure('unknown_tool', `There is no MCP server named "${name}". Add it in Settings.`);
      return server;
    },
    secretsOf: (name) => JSON.parse(platform.secrets.get(secretName(name)) ?? '{}'),
    async save(server, secrets) {
      await platform.secrets.set(secretName(server.name), JSON.stringify(secrets));
      db.run('INSERT OR REPLACE INTO mcp_servers VALUES (?, ?)', server.name, JSON.stringify(server));
      events.changed('tools');
    },
    remove(name) {
      db.run('DELETE FROM mcp_servers WHERE name = ?', name);
      platform.secrets.delete(secretName(name));
      events.changed('tools');
    },
  };
}
