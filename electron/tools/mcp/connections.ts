import type { McpServer } from '#shared/contract/tools';
import type { Foundation } from '../../foundation';
import type { ListedTool, McpClient } from './client';
import type { Secrets, Servers } from './servers';

export interface Mcp {
  servers: Servers;
  /** A client that has just answered, and its tools. It stays open for later calls. */
  reach(server: McpServer, secrets?: Secrets): Promise<{ client: McpClient; tools: ListedTool[] }>;
  disconnect(name: string): Promise<void>;
  close(): Promise<void>;
}

type Connection = { settings: string; client: Promise<McpClient> };

export function createMcp(servers: Servers, deps: Pick<Foundation, 'env' | 'http'>): Mcp {
  const connections = new Map<string, Connection>();

  async function drop(name: string, connection = connections.get(name)): Promise<void> {
    if (connections.get(name) === connection) connections.delete(name);
    // A client that never connected has nothing to close.
    await connection?.client.then((client) => client.close()).catch(() => {});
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
    if (earlier && earlier !== connection) void drop(server.name, earlier);
    try {
      const client = await connection.client;
      return { client, tools: await client.tools() };
    } catch (error) {
      const wasOpen = await connection.client.then(Boolean, () => false);
      await drop(server.name, connection);
      // The server may have restarted since the last call.
      if (connection === earlier && wasOpen) return reach(server, secrets);
      throw error;
    }
  }

  return {
    servers,
    reach,
    disconnect: (name) => drop(name),
    close: async () => void (await Promise.all([...connections.keys()].map((name) => drop(name)))),
  };
}
