import type { McpServer } from '#shared/contract/tools';
import { Failure } from '#shared/failure';
import { canonicalJson } from '#shared/json';
import { looksSecret } from '#shared/tools/secrets';
import { sha256 } from '../../base/digest';
import type { Foundation } from '../../foundation';
import type { Credential } from '../secrets/mask';

export type Secrets = Record<string, string>;

/** The configured MCP servers. */
export interface Servers {
  all(): McpServer[];
  named(name: string): McpServer;
  secretsOf(server: McpServer): Secrets;
  save(server: McpServer, secrets: Secrets): Promise<void>;
  remove(name: string): void;
}

/** Secrets belong to these exact settings, since a restored backup may give the name to another server. */
const secretName = (server: McpServer): string => `mcp:${server.name}:${sha256(canonicalJson(server))}`;

/** A server without `variables` has its plain ones among its secrets, so each is judged by its name and value. */
export function credentialsOf(server: McpServer, secrets: Secrets): Credential[] {
  return Object.entries(secrets).map(([name, value]) => ({
    name: `${server.name}/${name}`,
    value,
    isSecret: server.variables !== undefined || looksSecret(name, value),
  }));
}

export function openServers({ db, events, platform }: Pick<Foundation, 'db' | 'events' | 'platform'>): Servers {
  const all = (): McpServer[] =>
    db
      .all<{ server_json: string }>('SELECT server_json FROM mcp_servers ORDER BY name')
      .map((row) => JSON.parse(row.server_json));
  const find = (name: string): McpServer | undefined => all().find((each) => each.name === name);

  return {
    all,
    named(name) {
      const server = find(name);
      if (!server) throw new Failure('unknown_tool', `There is no MCP server named "${name}". Add it in Settings.`);
      return server;
    },
    secretsOf: (server) => JSON.parse(platform.secrets.get(secretName(server)) ?? '{}'),
    async save(server, secrets) {
      const former = find(server.name);
      await platform.secrets.set(secretName(server), JSON.stringify(secrets));
      db.run('INSERT OR REPLACE INTO mcp_servers VALUES (?, ?)', server.name, JSON.stringify(server));
      if (former && secretName(former) !== secretName(server)) platform.secrets.delete(secretName(former));
      events.changed('tools');
    },
    remove(name) {
      const former = find(name);
      db.run('DELETE FROM mcp_servers WHERE name = ?', name);
      if (former) platform.secrets.delete(secretName(former));
      events.changed('tools');
    },
  };
}
