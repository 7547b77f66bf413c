import type { McpServer } from '#shared/contract/tools';
import type { Secrets, Servers } from './servers';
import type { ListedTool, Session } from './session';

export interface Mcp {
  servers: Servers;
  /** A session that has just answered, and its tools. It stays open for later calls. */
  reach(server: McpServer, secrets?: Secrets): Promise<{ session: Session; tools: ListedTool[] }>;
  disconnect(name: string): Promise<void>;
  close(): Promise<void>;
}

type Connection = { settings: string; session: Promise<Session> };

export function createMcp(servers: Servers, env: NodeJS.ProcessEnv): Mcp {
  const connections = new Map<string, Connection>();

  async function drop(name: string, connection = connections.get(name)): Promise<void> {
    if (connections.get(name) === connection) connections.delete(name);
    // A session that never opened has nothing to close.
    await connection?.session.then((session) => session.close()).catch(() => {});
  }

  async function reach(server: McpServer, secrets = servers.secretsOf(server)): ReturnType<Mcp['reach']> {
    const settings = JSON.stringify([server, secrets]);
    const earlier = connections.get(server.name);
    const connection =
      earlier?.settings === settings
        ? earlier
        : {
            settings,
            session: import('./session').then(({ openSession }) => openSession(server, secrets, env)),
          };
    connections.set(server.name, connection);
    if (earlier && earlier !== connection) void drop(server.name, earlier);
    try {
      const session = await connection.session;
      return { session, tools: await session.tools() };
    } catch (error) {
      const wasOpen = await connection.session.then(Boolean, () => false);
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
