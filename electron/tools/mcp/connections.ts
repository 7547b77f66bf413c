import type { McpServer } from '#shared/contract/tools';
import type { Foundation } from '../../foundation';
import type { ListedTool, McpClient } from './client';
import type { Secrets, Servers } from './servers';

export interface Mcp {
  servers: Servers;
  /** A client that has just answered, and its tools. It stays open for later calls. */
  reach(server: McpServer, secrets?: Secrets): Promise<{ client: McpClient; tools: ListedTool[] }>;
  disconnect(name: string): void;
  close(): Promise<void>;
}

type Connection = { settings: string; client: Promise<McpClient> };

export function createMcp(servers: Servers, deps: Pick<Foundation, 'env' | 'http'>): Mcp {
  const connections = new Map<string, Connection>();
  /** Those that take no new calls, and are not closed yet. */
  const retired = new Set<Connection>();

  // A client that never connected has nothing to close.
  const close = ({ client }: Connection): Promise<void> => client.then((open) => open.close()).catch(() => {});

  /** Closing it under the calls of other runs would leave their outcomes unknown, so it waits for them. */
  function retire(name: string, connection = connections.get(name)): void {
    if (!connection || retired.has(connection)) return;
    if (connections.get(name) === connection) connections.delete(name);
    retired.add(connection);
    void connection.client
      .then((client) => client.idle())
      .then(
        () => close(connection),
        () => {},
      )
      .finally(() => retired.delete(connection));
  }

  async function reach(server: McpServer, secrets = servers.secretsOf(server)): ReturnType<Mcp['reach']> {
    const settings = JSON.stringify([server, secrets]);
    const earlier = connections.get(server.name);
    const connection =
      earlier?.settings === settings
        ? earlier
        : {
            settings,
            client: import('./client').then(({ connectClient }) => connectClient(server, secrets, deps)),
          };
    connections.set(server.name, connection);
    if (earlier && earlier !== connection) retire(server.name, earlier);
    try {
      const client = await connection.client;
      return { client, tools: await client.tools() };
    } catch (error) {
      const wasOpen = await connection.client.then(Boolean, () => false);
      retire(server.name, connection);
      // The server may have restarted since the last call.
      if (connection === earlier && wasOpen) return reach(server, secrets);
      throw error;
    }
  }

  return {
    servers,
    reach,
    disconnect: (name) => retire(name),
    async close() {
      const all = [...connections.values(), ...retired];
      connections.clear();
      await Promise.all(all.map(close));
    },
  };
}
